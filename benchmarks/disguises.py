"""What someone who copies code does to hide it. None of these changes what the code returns."""

import ast
import random

MIRROR = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}
DEAD = ["unused{n} = {n}", "pass", "spare{n} = []", "if False:\n    print({n})", "note{n} = 'step {n}'"]


def functions(tree: ast.AST) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def bodies(tree: ast.AST) -> list[list[ast.stmt]]:
    return [node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If)]


def rename(tree: ast.Module, rng: random.Random) -> None:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)} | {node.arg for node in parameters}
    own -= {function.name for function in functions(tree)}
    new = {name: f"{rng.choice(['item', 'val', 'my'])}{number}" for number, name in enumerate(sorted(own))}
    for name in names:
        name.id = new.get(name.id, name.id)
    for parameter in parameters:
        parameter.arg = new.get(parameter.arg, parameter.arg)


def mirror(tree: ast.Module, rng: random.Random) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in MIRROR:
            node.left, node.comparators = node.comparators[0], [node.left]
            node.ops = [MIRROR[type(node.ops[0])]()]


def reorder(tree: ast.Module, rng: random.Random) -> None:
    """Functions, and neighbouring assignments that share no name."""
    if all(isinstance(node, ast.FunctionDef) for node in tree.body):
        rng.shuffle(tree.body)
    for body in bodies(tree):
        for at in range(len(body) - 1):
            both = body[at : at + 2]
            one, other = ({node.id for node in ast.walk(each) if isinstance(node, ast.Name)} for each in both)
            if all(isinstance(each, ast.Assign) for each in both) and not one & other:
                body[at : at + 2] = reversed(both)


def add_dead_statements(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree):
        for body in rng.choices(bodies(function), k=2):
            body.insert(rng.randrange(len(body)), ast.parse(rng.choice(DEAD).format(n=rng.randrange(99))).body[0])


def swap_branches(tree: ast.Module, rng: random.Random) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and node.orelse and rng.random() < 0.5:
            node.test, node.body, node.orelse = ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body


def name_the_result(tree: ast.Module, rng: random.Random) -> None:
    for body in bodies(tree):
        if isinstance(last := body[-1], ast.Return) and last.value and rng.random() < 0.5:
            body[-1:] = ast.parse(f"outcome = {ast.unparse(last.value)}\nreturn outcome").body


def add_a_print(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree)[:1]:
        function.body.insert(0, ast.parse(f"print('step {rng.randrange(99)}')").body[0])


def alias_a_parameter(tree: ast.Module, rng: random.Random) -> None:
    for function in functions(tree):
        if function.args.args:
            parameter = rng.choice(function.args.args)
            function.body.insert(0, ast.parse(f"{parameter.arg} = given").body[0])
            parameter.arg = "given"


def name_the_tests(tree: ast.Module, rng: random.Random) -> None:
    for body in bodies(tree):
        for at, node in reversed(list(enumerate(body))):
            if isinstance(node, ast.If):
                body.insert(at, ast.parse(f"holds = {ast.unparse(node.test)}").body[0])
                node.test = ast.Name("holds", ast.Load())


USUAL = [rename, mirror, reorder, add_dead_statements, swap_branches]
FURTHER = [*USUAL, name_the_result, add_a_print]
ALIASED = [*USUAL, alias_a_parameter]
UNTUNED = [name_the_tests, *USUAL]  # no rule or weight was chosen with this one in view


def disguise(source: str, rng: random.Random, disguises: list = USUAL) -> str:
    """The layout and the comments always change too."""
    tree = ast.parse(source)
    for change in disguises:
        change(tree, rng)
    lines = ast.unparse(ast.fix_missing_locations(tree)).replace("    ", "  ").split("\n")
    return "".join(line + rng.choice(["\n", "\n", "\n\n", "  # my own work\n"]) for line in lines)
