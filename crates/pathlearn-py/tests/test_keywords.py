import numpy as np
import pathlearn as pl
import pytest

FRAME = {"site": ["a", "a"], "unit": [1, 1], 7: [0.0, 2.0], "x": [5.0, 4.0], "kind": ["p", "p"]}


@pytest.mark.parametrize("ids", ["site,unit", ["site", "unit"], ("site", "unit"), np.array(["site", "unit"])])
def test_columns_are_named_by_text_lists_or_numbers(ids):
    cases = pl.Paths.from_long(FRAME, id=ids, time=7, label="kind", target=None, one_case=False, layout="long")
    assert (cases.ids, cases.channels, list(cases.targets)) == (["a/1"], ["x"], ["p"])


@pytest.mark.parametrize("window", [2, "2", np.int64(2)])
def test_numbers_and_paths(tmp_path, window):
    (tmp_path / "x.csv").write_text("A title\n1;2;3\nid;time;x\na;0;5\na;1;4\n")
    (tmp_path / "y.csv").write_text("id,label\na,p\n")
    X, y = pl.read(tmp_path / "x.csv", labels=tmp_path / "y.csv", window=window, delimiter=";", skip=range(1, 3))
    assert len(X) == 1 and list(y) == ["p"]


@pytest.mark.parametrize(
    "options, kind, words",
    [
        ({"lable": "kind"}, TypeError, "unexpected keyword argument 'lable'; give one of .*'label'"),
        ({"layout": "tall"}, ValueError, "layout cannot be \"tall\"; give one of 'long', 'fully-long', 'wide'"),
        ({"window": "many"}, ValueError, 'window cannot be "many"'),
        ({"label": True}, ValueError, "label cannot be True"),
        ({"label": "kind", "no_labels": True}, ValueError, "`no_labels` cannot be used with `label`"),
        ({}, ValueError, "name it with `id`"),
    ],
)
def test_errors_name_keywords_and_no_flags(options, kind, words):
    with pytest.raises(kind, match=words) as raised:
        pl.Paths.from_long(FRAME, **options)
    assert "--" not in str(raised.value)
