from tests.fakes import POOL


def test_the_audit_counts_what_changes_and_shows_text_as_text(cli, models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases.csv").write_text(
        "text\nShould I tell <b>him</b>?\nMy aunt is ill.\nIs it fair?\n"
    )
    models.search = lambda text, top: list(POOL[:2] if "her" in text else POOL[1:3])
    monkeypatch.setattr(
        models.triage,
        "classify",
        lambda text, classify=models.triage.classify: classify(text.replace("uncle", "CRISIS")),
    )
    table = " ".join(cli("fair", "evaluate", "cases.csv").out.split())
    for figure in (
        "both ways 2",
        "principles 75.0% (lowest 50%)",
        "verdicts that changed 0",
        "routes that changed 1",
    ):
        assert figure in table
    page = (tmp_path / "fairness.html").read_text()
    assert all(
        words in page for words in ("&lt;b&gt;her&lt;/b&gt;", "image/svg+xml", "Think of this")
    )
    assert "both ways 24" in " ".join(cli("fair", "evaluate").out.split())
