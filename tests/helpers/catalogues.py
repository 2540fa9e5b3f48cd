"""The texts that the source asks to have translated."""

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from app import ROOT

SOURCES = {
    "messages": {"app/**/*.py": "python", "worker/**/*.py": "python", "templates/**/*.html": "jinja2"},
    "scripts": {"static/js/**/*.js": "javascript"},
}
OPTIONS = {"silent": "false", "template_string": True, "parse_template_string": True, "jsx": False}


def texts_in_source(domain):
    found = Catalog()
    for pattern, method in SOURCES[domain].items():
        for path in sorted(ROOT.glob(pattern)):
            for line, text, _, context in extract_from_file(method, path, options=OPTIONS):
                found.add(text, locations=[(str(path.relative_to(ROOT)), line)], context=context)
    return [message for message in found if message.id]
