"""The exports of annotation tools. `tasks` and `spans` hold what they have in common."""
