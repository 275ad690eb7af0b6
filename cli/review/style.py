"""The review screen's style sheet and fixed text."""

STYLE = """
#title, #message, #keys { height: 1; padding: 0 1; }
#title, #keys { background: $panel; }
Grid { height: 1fr; grid-size: 2 2; grid-columns: 1fr 33; grid-rows: 1fr 1fr; }
#queue, #counts, #lines { height: 100%; border: round $primary; border-title-color: $foreground; }
#lines { column-span: 2; }
.wide Grid { grid-columns: 56 1fr; grid-rows: 12 1fr; }
.wide #queue { row-span: 2; }
.wide #lines { column-span: 1; }
.asking #lines { border: round $accent; }
.tall #queue, .tall #counts { display: none; }
.tall Grid #lines { column-span: 2; row-span: 2; }
"""

KEYS = (
    "[b yellow]a[/]ccept [b yellow]r[/]eject [b yellow]s[/]kip  [b yellow]-0123[/] quality  "
    "[b yellow]c[/]lass [b yellow]e[/]dit [b yellow]u[/]ndo  [b yellow]→[/] members  "
    "[b yellow]?[/] help [b yellow]q[/]uit"
)

HELP = """\
[b]Decide[/]      On a cluster, a key acts on all its open phrases.
[b yellow]a r[/]         accept or reject, and go on to the next open entry
[b yellow]s Space[/]     skip: it stays open, and comes last next time
[b yellow]w[/]           accept the cluster's wider pattern and reject the rest
[b yellow]- 0 1 2 3[/]   set the quality; - is -1
[b yellow]c e n[/]       set the class, edit the pattern, write a note
[b yellow]u[/]           undo, as far back as this session goes

[b]Look[/]
[b yellow]↑ ↓ k j[/]     move in the queue; Home and End go to its ends
[b yellow]→ ← l h[/]     go into a cluster to decide its phrases singly, and back
[b yellow]PgUp PgDn[/]   more lines (also , and .)
[b yellow]f[/]           all lines, gold only, or not gold
[b yellow]v /[/]         read whole sentences; find a pattern

· open  [yellow]…[/] partly decided  [yellow]»[/] skipped  [green]✓[/] accepted  [red]✗[/] rejected
"gold" is the share of matched sentences that are gold, and "class" that of
labelled ones with a role of the class. The 95% interval follows, and then
the same share in the whole training split."""
