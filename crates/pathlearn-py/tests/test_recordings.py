import pathlearn
import pytest


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "recording.csv"
    path.write_text("time_ms,x,target\n" + "".join(f"{250 * row},{row % 3},{row // 3}\n" for row in range(12)))
    return path


def test_a_whole_number_that_changes_loses_no_window(recording):
    with pytest.warns(UserWarning, match="last row"):
        X, y = pathlearn.read(recording, window="1s")
    assert len(X) == 3
    assert [float(value) for value in y] == [1, 2, 3]


def test_intervals_label_the_windows(recording, tmp_path):
    intervals = tmp_path / "intervals.csv"
    intervals.write_text("start,end,label\n1250,1500,knock\n")
    _, y = pathlearn.read(recording, window=4, labels=intervals, background="quiet")
    assert list(y) == ["quiet", "knock", "quiet"]
