import pytest

from president.protocol.address import Address, parse_address


@pytest.mark.parametrize(
    ("typed", "host", "port", "short"),
    [
        ("192.168.1.20", "192.168.1.20", 7531, "192.168.1.20"),
        (" salon.local : 80 ", "salon.local", 80, "salon.local:80"),
        ("tcp://Léon:7531/", "Léon", 7531, "Léon"),
        ("[fe80::1%eth0]:9", "fe80::1%eth0", 9, "[fe80::1%eth0]:9"),
        ("[::1]", "::1", 7531, "::1"),
        ("::1", "::1", 7531, "::1"),
    ],
)
def test_addresses_as_people_type_them(typed, host, port, short):
    address = parse_address(typed)
    assert (address, address.short) == (Address(host, port), short)
    assert parse_address(short) == parse_address(str(address)) == address


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ":80",
        "7531",
        "192.168.1",
        "1.2.3.256",
        "a b",
        "a..b",
        "a:",
        "a:0",
        "a:65536",
        "a:²",
        "[a]",
    ],
)
def test_what_is_no_address(typed):
    with pytest.raises(ValueError):
        parse_address(typed)
