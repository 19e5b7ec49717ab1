from president import parse_rules
from president.bots import normal
from president.env import action_of, env

table = env(seats=4, rules=parse_rules("lycee"))
table.reset(seed=1)
points = dict.fromkeys(table.agents, 0)
for agent in table.agent_iter():
    seen, reward, terminated, truncated, info = table.last()
    points[agent] += reward
    if terminated or truncated:
        action = None
    elif agent == "player_0":
        action = table.action_space(agent).sample(seen["action_mask"])
    else:
        action = action_of(normal(table.view(agent)))
    table.step(action)
