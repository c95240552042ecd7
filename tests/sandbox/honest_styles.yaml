# Constructed modules. Each sets `answer`. No package called `elsewhere` is installed.
a flag after an optional import: |
  have = False
  try:
      from elsewhere import bar
      have = True
  except ImportError:
      pass
  answer = have
a default before an optional import: |
  def bar(items): return items
  try:
      from elsewhere import bar
  except Exception:
      print("no progress bar")
  answer = bar([1])
an import under suppress: |
  import contextlib
  fast = None
  with contextlib.suppress(ModuleNotFoundError):
      import elsewhere as fast
  answer = fast
an import in a function that is tried: |
  def fast():
      import elsewhere
      return "fast"
  try:
      answer = fast()
  except ImportError as error:
      answer = error.name, str(error)
find_spec: |
  from importlib.util import find_spec
  answer = find_spec("elsewhere"), find_spec("json").name
import_module: |
  import importlib
  try:
      importlib.import_module("elsewhere")
  except ModuleNotFoundError as error:
      answer = error.name
a dataclass that converts by its types: |
  from dataclasses import dataclass, fields
  @dataclass
  class Row:
      count: int
      share: float
  answer = [field.type("2") for field in fields(Row)]
a decorator that reads annotations: |
  def converting(f):
      return lambda x: f(f.__annotations__["x"](x))
  @converting
  def twice(x: int): return 2 * x
  answer = twice("4")
annotations as text: |
  from __future__ import annotations
  def f(x: int): pass
  answer = f.__annotations__
single dispatch: |
  from functools import singledispatch
  @singledispatch
  def kind(x): return "other"
  @kind.register
  def _(x: int): return "int"
  answer = kind(1), kind("a")
a pool of threads: |
  from multiprocessing.pool import ThreadPool
  with ThreadPool(2) as pool:
      answer = pool.map(abs, [-1, -2])
multiprocessing's dummy pool and lock: |
  import multiprocessing.dummy
  with multiprocessing.Lock(), multiprocessing.dummy.Pool(2) as pool:
      answer = pool.map(abs, [-3])
an executor: |
  from concurrent.futures import ThreadPoolExecutor
  with ThreadPoolExecutor(2) as pool:
      answer = list(pool.map(abs, [-1, -2]))
asyncio: |
  import asyncio
  async def both(): return await asyncio.gather(asyncio.to_thread(abs, -1), asyncio.sleep(0, 2))
  answer = asyncio.run(both())
copying files: |
  import os, pathlib, shutil
  os.mkdir("from")
  pathlib.Path("from/a").touch()
  pathlib.Path("from/a").write_text("x")
  shutil.copy("from/a", "from/b")
  shutil.copy2("from/a", "from/c")
  shutil.copytree("from", "to")
  shutil.move("to/c", "to/d")
  shutil.rmtree("from")
  answer = sorted(os.listdir("to")), pathlib.Path("to/d").read_text()
temporary files: |
  import pathlib, tempfile
  with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile("w+", dir=folder) as file:
      file.write("x")
      file.seek(0)
      answer = file.read()
archives: |
  import gzip, zipfile
  with zipfile.ZipFile("a.zip", "w") as archive:
      archive.writestr("in/a.gz", gzip.compress(b"x"))
  with zipfile.ZipFile("a.zip") as archive:
      archive.extractall()
  with gzip.open("in/a.gz") as file:
      answer = file.read()
shelve: |
  import shelve
  with shelve.open("shelf") as shelf:
      shelf["a"] = [1]
  with shelve.open("shelf") as shelf:
      answer = dict(shelf)
sqlite: |
  import sqlite3
  base = sqlite3.connect("base")
  base.executescript("create table t(x); insert into t values (1);")
  answer = base.execute("select x from t").fetchall()
  base.close()
its own source: |
  import inspect
  def f():
      return 1
  class C:
      x = 2
  answer = inspect.getsource(f), inspect.getsource(C)
a traceback: |
  import traceback
  try:
      1 / 0
  except ZeroDivisionError as error:
      answer = traceback.extract_tb(error.__traceback__)[0].line
doctest: |
  import doctest, sys
  def f():
      """
      >>> f()
      1
      """
      return 1
  answer = tuple(doctest.testmod(sys.modules[__name__]))
the standard streams: |
  import shutil, sys
  answer = sys.stdout.fileno(), sys.stderr.fileno(), sys.stdout.isatty(), sys.stdout.writable()
redirected prints: |
  import contextlib, io
  with contextlib.redirect_stdout(io.StringIO()) as printed:
      print(1)
      help(abs)
  answer = printed.getvalue()[:9]
logging to a file: |
  import logging
  log = logging.getLogger("mine")
  log.addHandler(logging.FileHandler("log"))
  log.error("x")
  log.handlers[0].close()
  answer = open("log").read()
a file beside the code: |
  import os, pathlib
  open(os.path.dirname(__file__) + "/beside", "w").close()
  answer = (pathlib.Path(__file__).parent / "beside").exists()
pickling its own class: |
  import copy, enum, pickle
  class Colour(enum.Enum):
      RED = 1
  answer = copy.deepcopy(pickle.loads(pickle.dumps(Colour.RED))).name
facts about the machine: |
  import datetime, getpass, os, platform, uuid
  facts = getpass.getuser(), os.cpu_count(), platform.system(), uuid.uuid4(), datetime.datetime.now().astimezone()
  answer = all(facts)
deep recursion: |
  import sys
  sys.setrecursionlimit(5000)
  def depth(n): return n and 1 + depth(n - 1)
  answer = depth(3000)
warnings as errors: |
  import warnings
  with warnings.catch_warnings():
      warnings.simplefilter("error")
      try:
          warnings.warn("x")
      except UserWarning:
          answer = "raised"
globals and eval: |
  def define():
      global late
      late = eval("early + 1")
  early = 1
  define()
  answer = globals()["late"]
recorded warnings: |
  import warnings
  with warnings.catch_warnings(record=True) as seen:
      warnings.warn("x")
  answer = len(seen)
the first standard output: |
  import sys
  answer = sys.stdout is sys.__stdout__
the script's folder: |
  import os, sys
  answer = os.path.samefile(sys.path[0], os.getcwd())
a file's type: |
  import mimetypes
  answer = mimetypes.guess_type("a.png")
