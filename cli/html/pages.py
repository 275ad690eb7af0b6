"""The templates of HTML pages, in which users' text is always escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from cuebook.cli.render.output import plain


def page_environment() -> Environment:
    return Environment(
        loader=PackageLoader("cuebook.cli.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
