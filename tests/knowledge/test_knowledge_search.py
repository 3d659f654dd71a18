import pytest

from cuelight.knowledge import corpus
from cuelight.knowledge.local import LocalKnowledge
from cuelight.project.files import MAX_FILE_BYTES
from support import projects
from support.knowledge import agent_with, docx, mail, pdf

ROSES = "Prune roses hard in March, before the buds break."
TOMATOES = "Tomato plants need two litres of water a day in summer."


def library(root, files, folder="docs", name="OneDriveAndSharePoint"):
    return agent_with(root, [name], f"[knowledge.{name}]\nfolder = '{folder}'\n", files)


def search(knowledge, project, text):
    return knowledge.search(project, project.agent.capabilities[0], text)


def names(use):
    return [passage.source.name for passage in use.results]


@pytest.fixture(params=["larger model", "smaller model"])
def either_model(request, monkeypatch):
    if request.param == "smaller model":
        monkeypatch.setattr(corpus, "LARGER_MODEL_CHARACTERS", 0)


def test_a_paraphrase_finds_its_passage_and_an_unrelated_question_nothing(tmp_path, knowledge, either_model):
    project = library(
        tmp_path, {"docs/care.md": f"# Care\n\n## Roses\n\n{ROSES}\n\n## Crops\n\n{TOMATOES}\n"}
    )
    best = search(knowledge, project, "how thirsty are vegetables when it is hot?").results[0]
    assert (best.text, best.title, best.location, best.line) == (TOMATOES, "Care", "Crops", 9)

    unrelated = search(knowledge, project, "Who directed Casablanca?")
    assert (unrelated.status, unrelated.results) == ("ok", ())
    assert "Nothing is relevant" in unrelated.log[-2]


def test_a_code_that_means_nothing_is_found_by_its_letters(tmp_path, knowledge, either_model):
    rows = "".join(f"XK{number},shelf {number % 7}\n" for number in range(4400, 4412))
    use = search(knowledge, library(tmp_path, {"docs/stock.csv": f"Part,Place\n{rows}"}), "where is XK4407")
    assert use.results[0].text.startswith("Part: XK4407")


def test_a_question_in_another_language_finds_an_english_passage(tmp_path, knowledge):
    project = library(tmp_path, {"docs/a.txt": ROSES, "docs/b.txt": TOMATOES})
    assert names(search(knowledge, project, "¿Cuánta agua necesitan los tomates?"))[0] == "b.txt"


def test_at_most_fifty_passages_come_back(tmp_path, knowledge):
    rows = "".join(f"rose,{number}\n" for number in range(55))
    assert (
        len(
            search(knowledge, library(tmp_path, {"docs/beds.csv": f"Plant,Bed\n{rows}"}), "rose beds").results
        )
        == 50
    )


def test_embedded_files_are_searched_and_their_neighbours_are_not(tmp_path, knowledge):
    listed = [{"file": name} for name in ("care.docx", "gone.txt", "../private.txt")]
    files = {
        "appPackage/care.docx": docx("Roses", ROSES),
        "appPackage/other.txt": ROSES,
        "private.txt": ROSES,
    }
    project = agent_with(tmp_path, [{"name": "EmbeddedKnowledge", "files": listed}], files=files)
    use = search(knowledge, project, "when to prune roses")
    assert names(use) == ["care.docx"]
    assert 'The embedded file "gone.txt" does not exist.' in use.log
    assert 'The embedded file "../private.txt" is not in the app folder.' in use.log


def test_mail_is_found_by_its_sender_and_listed_by_its_date(tmp_path, knowledge):
    files = {
        "docs/1.eml": mail("Ben", "Budget", "The budget is tight.", "Mon, 9 Mar 2026 09:00:00 +0000"),
        "docs/2.eml": mail("Ana", "Budget", "The budget is tight.", "Tue, 10 Mar 2026 09:00:00 +0000"),
        "docs/3.eml": mail("Cy", "Lunch", "Soup today.", "Tue, 10 Mar 2026 08:00:00 -0500"),
    }
    project = library(tmp_path, files, name="Email")
    assert names(search(knowledge, project, "What did Ana mail me about the budget?"))[0] == "2.eml"
    assert names(search(knowledge, project, "show my latest emails")) == ["3.eml", "2.eml", "1.eml"]


def test_bad_files_are_named_and_the_rest_go_on(tmp_path, knowledge):
    files = {
        "docs/good.pdf": pdf(ROSES),
        "docs/locked.pdf": pdf(ROSES, password="open"),
        "docs/huge.txt": bytes(MAX_FILE_BYTES + 1),
        "docs/old.doc": b"old",
        "docs/photo.png": b"png",
    }
    use = search(knowledge, library(tmp_path, files), "when to prune roses")
    assert (use.status, names(use)) == ("ok", ["good.pdf"])
    assert {line for line in use.log if line.startswith("Skipped")} == {
        "Skipped docs/locked.pdf: it is encrypted.",
        "Skipped docs/huge.txt: it is larger than 20 MB, which is past the limit.",
        "Skipped docs/old.doc: it is in Office's old binary format; save it as .docx.",
        "Skipped docs/photo.png: it is of a kind that Cuelight does not read.",
    }


@pytest.mark.parametrize(
    "name", ["Email", "CodeInterpreter", "GraphicArt", "ScenarioModels", "EmailActions", "MeetingActions"]
)
def test_what_has_no_stand_in_is_not_simulated(tmp_path, knowledge, name):
    config = "" if name == "Email" else f"[knowledge.{name}]\nfolder = 'docs'\n"
    use = search(knowledge, agent_with(tmp_path, [name], config, {"docs/a.txt": ROSES}), "roses")
    assert (use.status, use.results, use.search_text) == ("not_simulated", (), "roses")


@pytest.mark.parametrize("folder", ["../outside", "{outside}", "link", "..\\outside"])
@pytest.mark.usefixtures("symlinks")
def test_a_stand_in_cannot_leave_the_project(tmp_path, knowledge, folder):
    projects.write_files(tmp_path, {"outside/a.txt": ROSES, "agent/keep": ""})
    (tmp_path / "agent" / "link").symlink_to(tmp_path / "outside", target_is_directory=True)
    project = library(tmp_path / "agent", {}, folder.format(outside=tmp_path / "outside"))
    use = search(knowledge, project, "when to prune roses")
    assert (use.status, use.results) == ("failed", ())
    assert use.log[-1].endswith("is not a folder within the project.")


@pytest.mark.usefixtures("symlinks")
def test_links_that_lead_outside_or_in_a_circle_are_not_followed(tmp_path, knowledge):
    projects.write_files(tmp_path, {"outside/a.txt": ROSES})
    project = library(tmp_path / "agent", {"docs/own.txt": ROSES})
    docs = project.root / "docs"
    (docs / "file.txt").symlink_to(tmp_path / "outside" / "a.txt")
    (docs / "folder").symlink_to(tmp_path / "outside", target_is_directory=True)
    (docs / "circle").symlink_to(docs, target_is_directory=True)
    use = search(knowledge, project, "when to prune roses")
    assert names(use) == ["own.txt"]
    assert "Left out docs/file.txt: it leads outside the project." in use.log


def test_a_missing_folder_fails_and_an_empty_one_finds_nothing(tmp_path, knowledge):
    project = library(tmp_path, {})
    assert search(knowledge, project, "roses").log[-1] == 'The stand-in folder "docs" does not exist.'
    (tmp_path / "docs").mkdir()
    assert search(knowledge, project, "roses").status == "ok"


def test_a_secret_in_a_document_is_masked(tmp_path, knowledge):
    files = {
        f"{projects.ENV}.user": "SECRET_KEY=tulip-4471-key\n",
        "docs/a.txt": "The shed's code is tulip-4471-key.",
    }
    [passage] = search(knowledge, library(tmp_path, files), "what is the code of the shed").results
    assert passage.text == "The shed's code is ${{SECRET_KEY}}."


def test_without_the_model_it_goes_by_words_and_says_so(tmp_path, matcher_without_model):
    project = library(tmp_path, {"docs/a.txt": ROSES, "docs/b.txt": TOMATOES})
    knowledge = LocalKnowledge(matcher_without_model)
    use = search(knowledge, project, "pruning roses")
    assert names(use) == ["a.txt"]
    assert any(line.startswith("Ranked by words alone") for line in use.log)
    assert search(knowledge, project, "Who directed Casablanca in March?").results == ()


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("What did Ana mail me about the seed budget?", ["ana.eml"]),
        ("Any e-mails from Dr Bo on the seed budget?", ["bo.eml"]),
        ("What did Zoltan mail me about the seed budget?", []),
        ("Mail from Tuesday on the seed budget", ["ana.eml", "bo.eml"]),
    ],
)
def test_a_named_sender_keeps_other_peoples_mail_out(tmp_path, knowledge, question, found):
    files = {f"docs/{who.lower()}.eml": mail(who, "Seed budget", "It is 40 pounds.") for who in ("Ana", "Bo")}
    assert sorted(names(search(knowledge, library(tmp_path, files, name="Email"), question))) == found


def test_a_value_is_masked_once_it_becomes_a_secret(tmp_path, knowledge):
    files = {"docs/shed.txt": "The shed door code is k9k9-4471-k9k9."}
    assert "4471" in search(knowledge, library(tmp_path, files), "shed door code").results[0].text
    project = library(tmp_path, {"env/.env.dev.user": "SECRET_DOOR=k9k9-4471-k9k9\n"})
    assert search(knowledge, project, "shed door code").results[0].text.endswith("${{SECRET_DOOR}}.")


def test_the_first_choice_on_the_command_line_sees_into_office_files(tmp_path, matcher, knowledge):
    project = library(tmp_path, {"docs/guide.docx": docx(tmp_path.name, ROSES)})
    choice = knowledge.choose(project, matcher.match(project.agent, "prune roses hard?", wait=True))
    assert "has the prompt's words" in choice.reason
