from president.env import action_of, observation_of


def policy(seen):
    return seen["action_mask"].argmax()  # your model goes here


def play(view):
    action = policy(observation_of(view))
    return next(cards for cards in view.legal if action_of(cards) == action)
