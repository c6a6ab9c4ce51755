"""Keeps the files near a Python program from changing what it does.

snakejudge puts this module on PYTHONPATH, so Python loads it at startup. It changes how modules
are found in the user's own directories, and leaves installed modules alone:

- Source is always compiled afresh, so a stale or foreign .pyc file is never used.
- A file never hides a standard module.

This must work in Python 2.7, Python 3 and PyPy. It may import only modules that are built in or
already loaded.
"""
import os
import sys

MAIN_FILE = os.environ.get("SNAKEJUDGE_MAIN_FILE", ".")
# The standard library also tries to import the modules of other systems and of Jython.
FOREIGN_MODULES = ("msvcrt", "nt", "org", "winreg", "_winapi")


def normalise(path):
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")


def standard_directories():
    """Returns the entries of sys.path that come after PYTHONPATH and before installed packages."""
    users = [normalise(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    directories = []
    for entry in sys.path:
        if normalise(entry) not in users:
            if entry.endswith(("site-packages", "dist-packages")):
                break
            directories.append(entry)
    return directories


def read_source(path):
    with open(path, "rb") as file:
        return file.read()


def must_skip(name):
    return "." not in name and (name in FOREIGN_MODULES or is_standard(name))


if sys.version_info[0] >= 3:
    import _imp
    import _frozen_importlib_external as machinery

    def is_standard(name):
        spec = machinery.PathFinder.find_spec(name, STANDARD)
        return spec is not None and spec.has_location

    class SourceLoader(machinery.SourceFileLoader):
        def path_stats(self, path):
            raise OSError("without the source's time and size, Python looks for no .pyc file")

    class Finder(machinery.FileFinder):
        def __init__(self, directory):
            extensions = (machinery.ExtensionFileLoader, _imp.extension_suffixes())
            super().__init__(directory, extensions, (SourceLoader, machinery.SOURCE_SUFFIXES))

        def find_spec(self, name, target=None):
            spec = super().find_spec(name, target)
            return None if spec and spec.has_location and must_skip(name) else spec

else:
    import imp

    def is_standard(name):
        try:
            return bool(imp.find_module(name, STANDARD))
        except ImportError:
            return False

    class SourceLoader(object):
        def __init__(self, path):
            self.path = path

        def load_module(self, name):
            code = compile(read_source(self.path), self.path, "exec", 0, True)
            module = sys.modules.setdefault(name, imp.new_module(name))
            module.__file__ = self.path
            if os.path.basename(self.path) == "__init__.py":
                module.__path__ = [os.path.dirname(self.path)]
            try:
                eval(code, module.__dict__)
            except BaseException:
                sys.modules.pop(name, None)
                raise
            return sys.modules[name]

    class Finder(object):
        def __init__(self, directory):
            self.directory = directory

        def find_module(self, name, path=None):
            base = os.path.join(self.directory, name.rpartition(".")[2])
            for source in (os.path.join(base, "__init__.py"), base + ".py"):
                if os.path.isfile(source):
                    return None if must_skip(name) else SourceLoader(source)
            for suffix, _mode, kind in imp.get_suffixes():
                if kind == imp.C_EXTENSION and os.path.isfile(base + suffix):
                    self.extension = base + suffix
                    return self

        def load_module(self, name):
            return imp.load_dynamic(name, self.extension)


def finder_for_users_directory(path):
    if normalise(path).startswith(INSTALLED) or not os.path.isdir(path or "."):
        raise ImportError("Python's own finders handle this path")
    return Finder(path)


def load_hidden_sitecustomize():
    """Loads the installation's own module of this name, which some distributions need."""
    # Python 2 clears the variables of a module that is not in sys.modules.
    this_module = sys.modules["_snakejudge"] = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this_module


HERE = normalise(os.path.dirname(__file__))
sys.path[:] = [entry for entry in sys.path if normalise(entry) != HERE]
load_hidden_sitecustomize()

STANDARD = standard_directories()
# PYTHONPATH may name the program's own directory, which does not make it an installed package.
INSTALLED = tuple(normalise(entry) for entry in sys.path
                  if entry in STANDARD or not normalise(MAIN_FILE).startswith(normalise(entry)))
sys.path_hooks.insert(0, finder_for_users_directory)
for entry in sys.path:
    if not normalise(entry).startswith(INSTALLED):
        sys.path_importer_cache.pop(entry, None)
