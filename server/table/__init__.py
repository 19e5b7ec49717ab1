"""A table without sockets: its people, its stage and its match. `table.Table` is the way in."""
