"""What the kinds share in making up files for students to start from."""

import ast
import builtins
import re


def comment(text: str) -> str:
    return "# " + " ".join(text.split())


def stub_of(name: str, reference: ast.Module, signature: str, told: str) -> str:
    """A definition that does nothing yet. `told` is all that students are told of it."""
    definitions = {node.name: node for node in reference.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    match definitions.get(name):
        case ast.FunctionDef() as function:
            return _function(function)
        case ast.ClassDef() as cls:
            return _class(cls, told)
        case _ if signature != name:
            return f"def {signature}:\n    raise NotImplementedError"
    return f"{name} = None"


def _function(function: ast.FunctionDef) -> str:
    """Its header alone, less whatever would need the reference's other names."""

    def harmless(default: ast.expr) -> ast.expr:
        return ast.Constant(None) if any(isinstance(n, ast.Name) for n in ast.walk(default)) else default

    arguments = function.args
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    arguments.defaults = [harmless(default) for default in arguments.defaults]
    arguments.kw_defaults = [default and harmless(default) for default in arguments.kw_defaults]
    decorators = [ast.unparse(decorator) for decorator in function.decorator_list]
    kept = "".join(f"@{name}\n" for name in decorators if name in ("property", "staticmethod", "classmethod"))
    return f"{kept}def {function.name}({ast.unparse(arguments)}):\n    raise NotImplementedError"


def _class(cls: ast.ClassDef, prompt: str) -> str:
    """With the methods that the prompt speaks of: the others are the reference's own business."""
    words = set(re.findall(r"\w+", prompt)) | {"init"}
    methods: dict[str, str] = {}
    for node in cls.body:
        if isinstance(node, ast.FunctionDef) and words & {
            node.name,
            node.name.removeprefix("__").removesuffix("__"),
        }:
            methods.setdefault(node.name, _function(node))
    body = "\n\n".join(methods.values()) or "pass"
    errors = [base.id for base in cls.bases if isinstance(base, ast.Name) and _is_built_in_error(base.id)]
    bases = f"({', '.join(errors)})" if errors else ""
    return f"class {cls.name}{bases}:\n" + re.sub(r"(?m)^(?=.)", "    ", body)


def _is_built_in_error(name: str) -> bool:
    found = getattr(builtins, name, None)
    return isinstance(found, type) and issubclass(found, BaseException)
