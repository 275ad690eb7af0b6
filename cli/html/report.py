"""The report on a snapshot, as one HTML file that needs no other."""

import hashlib
from base64 import b64encode
from importlib.resources import files

from cuebook.classifier.comparing.headwords import headwords_of
from cuebook.classifier.comparing.history import headline
from cuebook.classifier.comparing.paired import TASKS, Task
from cuebook.classifier.comparing.profile import Profile
from cuebook.classifier.scoring.measures import Evaluation
from cuebook.cli.html.charts import Chart, scatter_chart, score_chart
from cuebook.cli.html.pages import page_environment
from cuebook.cli.render.measuring.verdicts import (
    curation_lines,
    detectable,
    edit_in_words,
    felt_edits,
    headline_answer,
    kind_rows,
    loss,
    signed,
    signed_loss,
    verdict,
)
from cuebook.cli.render.output import percent
from cuebook.lexicon.entries import entries_of
from cuebook.lexicon.phrases import QUALITIES
from cuebook.workflows.measuring.report import Report
from cuebook.workflows.results import counted

_MOST_DOTS = 4000
_MOST_EDITS = 15


def report_page(report: Report) -> str:
    environment = page_environment()
    environment.filters |= {"percent": percent, "signed": signed, "number": "{:,}".format}
    environment.filters |= {"loss": loss, "signed_loss": signed_loss}
    environment.globals |= {
        function.__name__: function
        for function in (
            counted,
            curation_lines,
            detectable,
            edit_in_words,
            headline,
            headline_answer,
            kind_rows,
            verdict,
        )
    }
    script = (files("cuebook.cli.html") / "templates" / "report.js").read_text(encoding="utf-8")
    tasks = [task for task in TASKS if headline(report.evaluation, task)]
    edits = felt_edits(report.comparison) if report.comparison else []
    entries = entries_of(report.snapshot)
    cues = [entry for entry in entries if entry.is_cue]
    return environment.get_template("report.html").render(
        **vars(report),
        tasks=tasks,
        headwords=headwords_of(report.snapshot),
        cues={pattern for cue in cues for pattern in cue.patterns},
        counts={"entries": len(entries) - len(cues), "cues": len(cues)},
        qualities=QUALITIES,
        baselines={task: _baseline(report.evaluation, task) for task in tasks},
        version_charts={task: _version_chart(report, task) for task in tasks},
        size_charts={task: _size_chart(report, task) for task in tasks if report.profile.sizes},
        scatter=_scatter(report.profile),
        edits=edits[:_MOST_EDITS],
        more_edits=len(edits[_MOST_EDITS:]),
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _baseline(evaluation: Evaluation, task: Task) -> float | None:
    scores = evaluation.extraction if task == "extraction" else evaluation.roles
    return scores.baseline if scores else None


def _version_chart(report: Report, task: Task) -> Chart:
    rates = [(f"@{each.ref.rpartition('@')[2]}", each.rate(task)) for each in report.versions]
    return score_chart(rates, _baseline(report.evaluation, task))


def _size_chart(report: Report, task: Task) -> Chart:
    rates = [(f"{size:,}", headline(found, task)) for size, found in report.profile.sizes]
    return score_chart(rates, None)


def _scatter(profile: Profile) -> Chart:
    points = [
        (index, each.evidence.sentences, each.precision.value)
        for index, each in enumerate(profile.phrases)
        if each.precision
    ]
    # The best are drawn last, and so lie on top.
    return scatter_chart(points[:_MOST_DOTS][::-1], profile.base_rate)
