"""Typed forms for `pacnotes.bounds`. Under a kernel they call it; on the site, a script answers."""

import json
import os
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from pacnotes import bounds
from pacnotes._checks import one_of
from pacnotes.calculator.fields import PROBLEMS
from pacnotes.calculator.forms import FORMS
from pacnotes.display.tables import Table
from pacnotes.display.widgets import widget_bundle
from pacnotes.evaluation.comparison import gap_text
from pacnotes.evaluation.result import percent

STYLES: dict[str, Callable[[Any], str]] = {
    "bound": lambda bound: percent(bound) if bound < 1 else "says nothing",
    "size": lambda m: f"{m:,}",
    "interval": gap_text,
    "value": lambda p: f"{p:.6f}" if p >= 1e-6 else "below 0.000001",
}


class Calculator:
    """A form to type in, as a cell's last line: "risk", "pair", "plan" or "size"."""

    def __init__(self, name: str) -> None:
        one_of("name", name, *FORMS)
        self.name, self.form = name, FORMS[name]
        self.start = [field.start for field in self.form.fields]

    def answer(self, typed: Sequence[str]) -> tuple[Table, str]:
        """The answers for what is typed in the fields, and the Python that gives them."""
        form = self.form
        read = {f.name: f.read(text) for f, text in zip(form.fields, typed, strict=True)}
        if form.among_m and sum(read[name][0] for name in form.among_m) > read["m"][0]:
            raise ValueError(PROBLEMS["excess"])
        rows, calls = [], []
        for answer in form.answers:
            given: dict[str, Any] = {name: read[name] for name in read if name in answer.takes}
            given |= {name: (text, f'"{text}"') for name, text in answer.fixed.items()}
            try:
                value = getattr(bounds, answer.function)(**{k: v for k, (v, _) in given.items()})
            except ValueError as error:  # the fields have ruled out every other cause
                raise ValueError(PROBLEMS["fine"]) from error
            rows.append([answer.label, STYLES[answer.style](value)])
            arguments = ", ".join(f"{name}={code}" for name, (_, code) in given.items())
            calls.append(f"pn.bounds.{answer.function}({arguments})")
        return Table(form.header, rows), "\n".join(calls)

    def _view(self, typed: Sequence[str]) -> str:
        try:
            table, code = self.answer(typed)
        except ValueError as error:
            return f"<p><b>{escape(str(error))}</b></p>"
        return (
            f'<div aria-live="polite"><p class="pn-problem" id="{self.name}-problem" hidden></p>'
            f'{table._repr_html_()}</div><pre style="white-space: pre-wrap">{escape(code)}</pre>'
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        note = "; ".join(f"{field.label}: {field.start}" for field in self.form.fields) + "."
        still = Table(self.form.header, self.answer(self.start)[0].rows, note)
        data = {"text/plain": repr(still), "text/markdown": still._repr_markdown_()}
        build = os.environ.get("PACNOTES_BUILD")
        if build == "html":
            return {"text/html": self._html(), "text/plain": repr(still)}
        return data if build else widget_bundle(self._widget()) | data

    def _widget(self) -> Any:
        import ipywidgets as widgets

        layout, style = {"width": "540px", "max_width": "100%"}, {"description_width": "12em"}
        boxes = [
            widgets.Text(field.start, description=field.label, style=style, layout=layout)
            for field in self.form.fields
        ]
        view = widgets.HTML(self._view(self.start), layout=layout)

        def update(_: object) -> None:
            view.value = self._view([box.value for box in boxes])

        for box in boxes:
            box.observe(update, "value")
        return widgets.VBox([*boxes, view])

    def _html(self) -> str:
        boxes = "".join(
            f'<label>{escape(field.label)}<input name="{self.name}.{field.name}" '
            f'value="{field.start}" aria-describedby="{self.name}-problem" maxlength="60" disabled '
            'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"></label>'
            for field in self.form.fields
        )
        form = escape(json.dumps(vars(self.form) | {"problems": PROBLEMS}, default=vars))
        return (
            f'<div class="pn-calculator mathjax_ignore" data-form="{form}">'
            f'<div class="pn-fields">{boxes}</div>{self._view(self.start)}'
            "<noscript><p>To change these numbers, turn JavaScript on.</p></noscript></div>"
        )
