"""Generated discourse trees, written in each format."""

import random
from xml.sax.saxutils import escape

from cuebook.corpus.discourse.trees import Branch, Discourse, TreeBuilder
from cuebook.corpus.documents import Document, Sentence

HEADER = (
    '<rst><header><relations><rel name="cause" type="rst"/><rel name="aside" type="rst"/>'
    '<rel name="list" type="multinuc"/><rel name="same-unit" type="multinuc"/>'
    "</relations></header><body>\n"
)
CUE = "the upshot is that"


def rs3(*units):
    return HEADER + "\n".join(units) + "\n</body></rst>\n"


def segment(id_, parent=None, relation=None, text=None):
    return f"<segment {_link(id_, parent, relation)}>{escape(text or f'unit {id_}')}</segment>"


def group(id_, kind, parent=None, relation=None):
    return f'<group {_link(id_, parent, relation)} type="{kind}"/>'


def _link(id_, parent, relation):
    return f'id="{id_}"' + (f' parent="{parent}" relname="{relation}"' if parent else "")


def random_tree(rng, edus):
    builder, parts = TreeBuilder(edus), list(range(edus))
    while len(parts) > 1:
        width = min(len(parts), rng.choice((2, 2, 3)))
        at = rng.randrange(len(parts) - width + 1)
        nucleus = rng.choice([None, *range(width), *range(width)])
        branches = [
            Branch(part, True, "list" if nucleus is None else "span")
            if nucleus in (None, i)
            else Branch(part, False, rng.choice(("cause", "aside")))
            for i, part in enumerate(parts[at : at + width])
        ]
        parts[at : at + width] = [builder.join(branches)]
    return builder.finish(parts)


def random_document(seed, edus=None, gold="cue"):
    """Its gold is the EDUs with the cue phrase, which stand anywhere, or the root's nuclei."""
    rng = random.Random(seed)
    tree = random_tree(rng, edus or rng.randint(12, 24))
    count = len(tree.leaves)
    cued = rng.sample(range(count), min(count, 3))
    promoted = [edu for edu, leaf in enumerate(tree.leaves) if tree.promoted[leaf] == 0]
    sentences = []
    for edu in range(count):
        words = ["".join(rng.choices("bdgklmnprstaeiou", k=6)) for _ in range(8)]
        text = " ".join([CUE, *words[4:]] if edu in cued else words)
        sentences.append(Sentence(text, chosen=edu in (cued if gold == "cue" else promoted)))
    return Document(f"text{seed}", tuple(sentences), discourse=Discourse(tree))


def as_rs3(document):
    tree, links = document.discourse.tree, {0: (None, None)}
    units = {}
    for i, node in enumerate(tree.nodes):
        nuclei = [child for child in tree.children[i] if tree.nodes[child].nucleus]
        for child in tree.children[i]:
            links[child] = (1 + (i if child in nuclei else nuclei[0]), tree.nodes[child].relation)
        if node.edu is None:
            units[1, i] = group(i + 1, "multinuc" if len(nuclei) > 1 else "span", *links[i])
        else:
            units[0, node.edu] = segment(i + 1, *links[i], document.sentences[node.edu].text)
    return rs3(*(units[key] for key in sorted(units)))


def as_dis(document):
    tree, lines = document.discourse.tree, []
    for i, node in enumerate(tree.nodes):
        kind = "Root" if not i else "Nucleus" if node.nucleus else "Satellite"
        relation = f"(rel2par {node.relation})" if i else ""
        first, last, _ = tree.spans[i]
        if node.edu is None:
            lines.append(f"( {kind} (span {first + 1} {last + 1}) {relation}")
        else:
            text = document.sentences[node.edu].text
            closed = tree.depths[i] - (tree.depths[i + 1] if i + 1 < len(tree.nodes) else 0)
            lines.append(f"( {kind} (leaf {first + 1}) {relation} (text _!{text}_!) )")
            lines[-1] += " )" * closed
    return "\n".join(lines) + "\n"


def as_rsd(document):
    tree = document.discourse.tree
    heads, rows = {}, {}
    for i in reversed(range(len(tree.nodes))):
        nucleus = next((c for c in tree.children[i] if tree.nodes[c].nucleus), None)
        heads[i] = tree.nodes[i].edu if nucleus is None else heads[nucleus]
        for child in set(tree.children[i]) - {nucleus}:
            node = tree.nodes[child]
            relation = node.relation + ("_m" if node.nucleus else "_r")
            rows[heads[child]] = (tree.heights[i], heads[i] + 1, relation)
    lines = []
    for edu, sentence in enumerate(document.sentences):
        height, head, relation = rows.get(edu, (0, 0, "ROOT"))
        lines.append(f"{edu + 1}\t{sentence.text}\t{height}\t_\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines)


WRITERS = {".rs3": as_rs3, ".dis": as_dis, ".rsd": as_rsd}


def write_trees(folder, count, gold="cue"):
    """A folder of trees, with their extracts in a table."""
    folder.mkdir()
    rows = ["document,edus"]
    for seed in range(count):
        document = random_document(seed, gold=gold)
        (folder / f"{document.name}.rs3").write_text(as_rs3(document))
        edus = (str(i) for i, s in enumerate(document.sentences, 1) if s.gold)
        rows.append(f"{document.name},{' '.join(edus)}")
    (folder / "extracts.csv").write_text("\n".join(rows))
    return folder
