import json

import click

from opsmith.registry.declaration.profile import ProfileSpec
from opsmith.registry.declaration.schema import OperatorSpec


@click.command("schema")
@click.option("--profile", is_flag=True, help="The schema of chip profiles instead.")
def command(profile: bool) -> None:
    """Print the JSON Schema of operator YAML, for editors."""
    schema = (ProfileSpec if profile else OperatorSpec).model_json_schema()
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    click.echo(json.dumps(dialect | schema, indent=2))
