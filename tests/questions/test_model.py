"""One declaration gives a question its command, its routes, its form and its words."""

import ast
import tomllib
from pathlib import Path

import pytest

from keywd_scrapy import questions
from keywd_scrapy.cli import build_parser
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.questions.model import Question
from keywd_scrapy.resources import BUNDLED
from keywd_scrapy.server.forms import Form

GERMAN = {
    message
    for path in (BUNDLED / "templates").glob("*.de.toml")
    for message in tomllib.loads(path.read_text(encoding="utf-8"))
}
SAME = {"", "A", "B", "DP", "G²", "MI", "logDice", "5", "{side}: {name} ({pages}, {words})"}
ONLY_IN_A_TERMINAL = {"Date", "Now", "Before", "With", "For example", "{name} of the other corpus"}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_command_and_the_form_have_every_parameter_in_german(name):
    question = Question(name)
    (commands,) = (action for action in build_parser([name])._actions if action.choices)
    assert set(question.parameters) <= {action.dest for action in commands.choices[name]._actions}
    options = [field.option for _, fields in Form(question, "page").groups for field in fields]
    words = {text for option in options for text in (option.label, option.example)}
    words.update(text for option in options for text in getattr(option, "choices", {}).values())
    assert {question.title, question.summary, *words} - GERMAN - SAME == set()


@pytest.mark.parametrize("module", sorted({listed.module for listed in QUESTIONS.values()}))
def test_what_a_view_says_has_its_german(module):
    source = Path(questions.__file__).with_name(f"{module}.py").read_text(encoding="utf-8")
    makers = {"Line", "Total", "Notice", "Hint"}
    if '"bands"' not in source:  # of which only a terminal shows the columns
        makers |= {"Column", "count_column"}
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    texts = [c.args[0] for c in calls if ast.unparse(c.func).rpartition(".")[2] in makers]
    said = {text.value for text in texts if isinstance(text, ast.Constant)}
    assert said - GERMAN - SAME - ONLY_IN_A_TERMINAL == set()
