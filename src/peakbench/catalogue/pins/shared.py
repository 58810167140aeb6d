"""Pins that servers of several subjects share."""

from peakbench.catalogue.entry import ModelFile

# Servers that accept this release of the SDK start much sooner with it.
QUICK_SDK = ("mcp==1.9.4", "pydantic<2.12")
MINILM = {
    path: ModelFile("Xenova/all-MiniLM-L6-v2", path, sha256)
    for path, sha256 in {
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "config.json": "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
        "special_tokens_map.json": "b6d346be366a7d1d48332dbc9fdf3bf8960b5d879522b7799ddba59e76237ee3",
        "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
        "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    }.items()
}
