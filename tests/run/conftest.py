import pytest
from model_server import ModelServer
from running import KEY, configure


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Every provider that a test names is sent here."""
    monkeypatch.chdir(tmp_path)
    with ModelServer() as server:
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # Inspect keeps traces there
        urls = dict.fromkeys(("OPENAI", "TOGETHER", "DEEPSEEK", "GROK", "XAI"), server.url)
        for provider, url in (urls | dict.fromkeys(("ANTHROPIC", "GOOGLE"), server.root)).items():
            monkeypatch.setenv(f"{provider}_API_KEY", KEY)
            monkeypatch.setenv(f"{provider}_BASE_URL", url)
        yield server


@pytest.fixture
def quick_retries(monkeypatch):
    async def at_once(_seconds):
        pass

    monkeypatch.setattr("inspect_ai.model._retry._sleep", at_once)


@pytest.fixture
def run(server, cli, monkeypatch):
    """Runs with these settings, and gives the exit code and the error output."""
    monkeypatch.setattr("certlang.cli.run._print_scores", lambda *_: None)

    def run(*options, **settings):
        configure(**settings)
        status, _, errors = cli("run", "run.yaml", *options)
        return status, errors

    return run
