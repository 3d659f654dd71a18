"""The wire format against a real llama-server. Not collected by default: name this file to pytest.

It needs `llama-server` on the PATH and the `gguf` package. The model is too small to choose well, so
nothing here judges what it says.
"""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest

from cuelight.project.workspace import load_project
from cuelight.reasoners.language_model import LanguageModelReasoner
from cuelight.reasoners.openai_transport import OpenAiTransport
from cuelight.reasoners.transport import Message, Tool, ToolCall, TransportError
from support import projects

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "local-test-key"
WATER = Tool(
    "waterPlant",
    "Waters a plant.",
    {"type": "object", "properties": {"plantId": {"type": "integer"}}, "required": ["plantId"]},
)

# The model's own chat template leaves tools out. With this one it can copy the calls that it is shown.
TEMPLATE = """\
{% if tools %}<|im_start|>system
<tools>{{ tools | tojson }}</tools><|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def write_gguf(target):
    """Converts the publisher's own weights, which come in no format that llama.cpp reads."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(
        snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"], ignore_patterns=["*/*"])
    )
    config = json.loads((folder / "config.json").read_bytes())
    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if token.startswith("<|") else kinds.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp pairs the rotated dimensions differently.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        data = (tensor.half() if tensor.dim() > 1 else tensor.float()).numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), data)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    program = shutil.which("llama-server")
    assert program, "llama-server is not on the PATH. conda-forge's llama.cpp package has it."
    weights = tmp_path_factory.mktemp("llama") / "model.gguf"
    write_gguf(weights)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    options = f"--jinja --host 127.0.0.1 --port {port} --api-key {KEY} -c 2048 -n 80 -t 1 --temp 0"
    command = [program, "-m", weights, *options.split(), "--chat-template", TEMPLATE]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            while not is_ready(url):
                assert server.poll() is None, "llama-server stopped."
                time.sleep(0.3)
            yield url
        finally:
            server.terminate()
    weights.unlink()


def is_ready(url):
    try:
        return httpx2.get(f"{url}/health").is_success
    except httpx2.TransportError:
        return False


async def test_a_plain_completion(endpoint):
    completion = await OpenAiTransport(endpoint, "smol", KEY).complete(
        [Message("user", "What is the capital of France?")]
    )
    assert "Paris" in completion.text


async def test_tool_calls_go_out_in_the_history_and_come_back(endpoint):
    messages = []
    for number in (3, 5, 8):
        call = ToolCall(f"call{number:05}", WATER.name, json.dumps({"plantId": number}))
        messages += [
            Message("user", f"Water plant {number}"),
            Message("assistant", "", (call,)),
            Message("tool", '{"status": "ok"}', tool_call_id=call.id),
        ]
    completion = await OpenAiTransport(endpoint, "smol", KEY).complete(
        [*messages, Message("user", "Water plant 7")], [WATER]
    )
    assert completion.tool_calls, completion
    assert completion.tool_calls[0].name == WATER.name
    assert "plantId" in json.loads(completion.tool_calls[0].arguments)


async def test_a_whole_turn_is_accepted(endpoint, converse, tmp_path):
    reasoner = LanguageModelReasoner(OpenAiTransport(endpoint, "smol", KEY))
    turn = await converse(load_project(projects.write_project(tmp_path)), reasoner)("List the plants")
    refused = {
        "model_failed",
        "model_not_found",
        "model_unreachable",
        "model_unauthorized",
        "model_timed_out",
    }
    assert not refused & {advice.code for advice in turn.troubleshooting}, turn.reply


async def test_a_wrong_key_is_told_apart(endpoint):
    with pytest.raises(TransportError) as raised:
        await OpenAiTransport(endpoint, "smol", "wrong").complete([Message("user", "Hello")])
    assert raised.value.kind == "unauthorized"
