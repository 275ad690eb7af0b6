"""The review screen's style sheet and fixed text."""

STYLE = """
#title, #message, #keys { height: 1; padding: 0 1; }
#title, #keys { background: $panel; }
Grid { height: 1fr; grid-size: 1 3; grid-rows: 1fr 6 1fr; }
.high Grid { grid-rows: 1fr 8 1fr; }
#queue, #counts, #lines {
    height: 100%; padding: 0 1; border-top: solid $primary; border-title-color: $foreground;
}
.wide Grid { grid-size: 2 2; grid-columns: 1fr 1fr; grid-rows: 9 1fr; }
.wide #queue { row-span: 2; }
.asking #lines { border-top: solid $accent; }
.tall #queue, .tall #counts { display: none; }
.tall Grid #lines { row-span: 3; }
.tall.wide Grid #lines { column-span: 2; row-span: 2; }
"""

KEYS = (
    "[b yellow]a[/]ccept [b yellow]r[/]eject [b yellow]s[/]kip [b yellow]-0123[/] "
    "[b yellow]c[/]lass [b yellow]H[/]eadword [b yellow]F[/]unction [b yellow]u[/]ndo "
    "[b yellow]i[/]nfo [b yellow]Tab[/] role [b yellow]?[/] [b yellow]q[/]uit"
)

HELP = """\
[b]Decide[/]      On an entry, a key acts on all its open patterns.
[b yellow]a r[/]         accept or reject, and go on to the next open entry
[b yellow]s Space[/]     skip: it stays open, and comes last next time
[b yellow]w[/]           accept the entry's wider pattern and reject the rest
[b yellow]A R[/]         accept or reject all the open cues of the role shown
[b yellow]- 0 1 2 3[/]   set the quality; - is -1
[b yellow]c e n[/]       set the class, edit the pattern, write a note
[b yellow]H F C[/]       rename the headword, set the function, make it a cue or not
[b yellow]u[/]           undo, as far back as this session goes
[b]Look[/]
[b yellow]↑ ↓ k j[/]     move in the queue; Home and End go to its ends
[b yellow]→ ← l h[/]     go into an entry to decide its patterns singly, and back
[b yellow]Tab p[/]       go to the next role; show every role's progress and choose one
[b yellow]i[/]           all wordings and roles, with the word classes spelt out
[b yellow]PgUp PgDn f[/] more lines (also , and .); all lines, gold only, or not gold
[b yellow]v /[/]         read whole sentences; find a headword, pattern or function

· open  [yellow]…[/] partly decided  [yellow]»[/] skipped  [green]✓[/] accepted  [red]✗[/] rejected
A percentage is the share of the sentences that are gold, or of the class.
Its 95% interval follows, and then the share in the whole training split."""
