"""Prints [command, flag, whether it takes a value] for every flag, hidden ones too."""

import json
import runpy

import click


def print_flags(group, *_, **__):
    context = click.Context(group, **group.context_settings)
    commands = {name: group.get_command(context, name) for name in group.list_commands(context)}
    flags = [
        (name, flag, not option.is_flag)
        for name, command in ({"": group} | commands).items()
        for option in command.get_params(click.Context(command, context))
        if isinstance(option, click.Option)
        for flag in option.opts + option.secondary_opts
    ]
    print(json.dumps(flags))


click.Command.main = print_flags
runpy.run_module("president", run_name="__main__")
