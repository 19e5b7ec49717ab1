import pytest

from tests.support.lan import Lan, NoNamespaces


@pytest.fixture
def lan():
    try:
        made = Lan()
    except NoNamespaces as error:
        pytest.skip(f"network namespaces cannot be made here: {error}")
    with made:
        yield made
