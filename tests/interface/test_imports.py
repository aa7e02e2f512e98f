"""What the contracts of `lint-imports` cannot see."""

import grimp
from support.paths import PROJECT


def test_no_circle_of_imports_passes_through_a_package_itself():
    graph = grimp.build_graph("cardsim", cache_dir=None)
    # The graph leaves out a folder that has no __init__.py.
    assert len(graph.modules) == len(list((PROJECT / "cardsim").rglob("*.py")))
    circles = [
        graph.find_shortest_chain(package, module)
        for module in graph.modules
        for package in graph.find_modules_directly_imported_by(module)
        if module.startswith(f"{package}.")
    ]
    assert list(filter(None, circles)) == []
