import pathlearn as pl
import pytest


@pytest.mark.parametrize("estimator", [pl.PathClassifier, pl.PathRegressor, pl.PathNoveltyDetector])
def test_a_size_in_text_or_bytes_bounds_the_exported_blob(estimator, waves, tmp_path):
    X, y = waves(30, 40)
    model = estimator(effort=0.2, max_size="6KB").fit(X, y)
    model.export(tmp_path / "model.blob")
    blob = (tmp_path / "model.blob").read_bytes()
    assert blob[:4] == b"PLRN" and 5000 < len(blob) == model.report_["blob_bytes"] <= 6000
    assert estimator(effort=0.2, max_size=6000).fit(X, y).to_blob() == blob
    model.save(tmp_path / "model.safetensors")
    assert pl.load(tmp_path / "model.safetensors").max_size == 6000


@pytest.mark.parametrize("size, words", [("1KB", "the least that one can is"), ("big", "64KB"), (-1, "64KB")])
def test_a_size_that_cannot_be_met_is_refused(size, words, waves):
    with pytest.raises(ValueError, match=words):
        pl.PathClassifier(effort=0.1, max_size=size).fit(*waves(30, 40))
