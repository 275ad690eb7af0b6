"""The PDF reader. `reader` runs its stages: `glyphs`, `columns`, `blocks` and `prose`."""
