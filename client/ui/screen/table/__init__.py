"""The screen of a table: its waiting room, its felt and its menus."""
