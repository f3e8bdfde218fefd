from graphlib import CycleError, TopologicalSorter

import grimp


def import_cycle(package):
    """The modules of one cycle, or none. Imports in functions and for typing alone count too."""
    graph = grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert any(imports.values()), f"no import was found in {package}"
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return sorted(set(error.args[1]))
    return []


def test_no_module_is_in_an_import_cycle():
    assert import_cycle("teahouse") == []


def test_a_cycle_is_found_behind_type_checking_and_inside_a_function(tmp_path, monkeypatch):
    (package := tmp_path / "circle").mkdir()
    (package / "__init__.py").touch()
    (package / "a.py").write_text("import typing\nif typing.TYPE_CHECKING:\n    import circle.b\n")
    (package / "b.py").write_text("def later():\n    from circle import a\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert import_cycle("circle") == ["circle.a", "circle.b"]
