"""The labelling screen's style sheet and fixed text."""

STYLE = """
#title, #message, #keys { height: 1; padding: 0 1; }
#title, #keys { background: $panel; }
#text, #guess, #roles {
    padding: 0 1; border-top: solid $primary; border-title-color: $foreground;
}
#text { height: 1fr; }
#guess { height: 3; }
.asking #text { border-top: solid $accent; }
.asking #guess, .tall #roles { display: none; }
"""

_KEYS = (
    "[b yellow]m[/]any [b yellow]n[/]one [b yellow]g[/]old [b yellow]s[/]kip [b yellow]u[/]ndo "
    "[b yellow]←[/] back [b yellow]a[/]dd role {}[b yellow]c[/]urve [b yellow]?[/] "
    "[b yellow]q[/]uit"
)
KEYS = "[b yellow]Enter[/] ok " + _KEYS.format("[b yellow]/[/] phrase ").replace(" role", "")
KEYS_WITHOUT_GUESS = _KEYS.format("")

HELP = """\
[b]Decide[/]      Each decision is saved at once, and the next sentence comes up.
[b yellow]Enter[/]       confirm the guess
[b yellow]1 2 3 …[/]     give the role that has this key
[b yellow]r[/]           give a role by typing its name
[b yellow]m[/]           give several roles: m, then their keys, then Enter
[b yellow]n[/]           say that the sentence has no role
[b yellow]g[/]           mark it as gold, worth extracting; then give its role, or n
[b yellow]s Space[/]     skip: it stays unknown, and comes last from now on
[b yellow]u[/]           undo your latest decision, even from an earlier session
[b yellow]a[/]           add a role
[b yellow]/[/]           find a phrase, and label its matches together
[b]Look[/]
[b yellow]← →[/]         go back over the sentences of this session, to label one again
[b yellow]↑ ↓[/]         scroll through the document
[b yellow]c[/]           the learning curve, the counts, and agreement between people

The number beside a role counts the sentences that have it so far."""
