# PDF, OCR, document, picture and video tools, each at five sizes.
- server: pdf_reader
  tool: read_pdf
  arguments: {sources: [{path: "book-${size}.pdf"}], include_full_text: true}
  inputs:
    "book-${size}.pdf": {kind: book}
  sizes: [40, 80, 160, 320, 640]
- server: pdf_tools
  tool: tool_redact_text
  arguments: {path: "hearing-${size}.pdf", queries: [Okonkwo], output: "clean-${size}.pdf", overwrite: true}
  inputs:
    "hearing-${size}.pdf": {kind: book, facts: [Nurse Okonkwo was sworn in.]}
  sizes: [50, 100, 200, 400, 800]
- server: pdf_tools
  tool: tool_locate_text
  arguments: {path: "book-${size}.pdf", query: bandstand}
  inputs:
    "book-${size}.pdf": {kind: book}
  sizes: [50, 100, 200, 400, 800]
- server: pdf_tools
  tool: tool_extract_text
  arguments: {path: "book-${size}.pdf"}
  inputs:
    "book-${size}.pdf": {kind: book}
  sizes: [150, 300, 600, 1200, 2400]
- server: pdf_tools
  tool: tool_linearize
  arguments: {path: "scans-${size}.pdf", output: "web-${size}.pdf", overwrite: true}
  inputs:
    "scans-${size}.pdf": {kind: scanned_book}
  sizes: [5, 10, 20, 40, 80]
- server: tesseract
  tool: perform_ocr
  arguments: {input_data: "page-${size}.png"}
  inputs:
    "page-${size}.png": {kind: scan}
  sizes: [1, 2, 3, 5, 8]
- server: ocr
  tool: read_page
  arguments: {image: "page-${size}.png"}
  inputs:
    "page-${size}.png": {kind: scan}
  sizes: [1, 2, 3, 5, 8]
- server: markitdown
  tool: convert_to_markdown
  arguments: {uri: "file://${workspace}/book-${size}.pdf"}
  inputs:
    "book-${size}.pdf": {kind: book}
  sizes: [1, 2, 4, 8, 16]
- server: pandoc
  tool: convert-contents
  arguments: {input_file: "text-${size}.html", input_format: html, output_format: markdown, output_file: "text-${size}.md"}
  inputs:
    "text-${size}.html": {kind: document}
  sizes: [125, 250, 500, 1000, 2000]
- server: word
  tool: search_and_replace
  arguments: {filename: "draft-${size}.docx", find_text: percent, replace_text: percent}
  inputs:
    "draft-${size}.docx": {kind: document}
  sizes: [600, 1200, 2400, 4800, 9600]
- server: images
  tool: apply_filter
  arguments: {image: "photo-${size}.jpg", effect: sharpen, output: "sharp-${size}.jpg"}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [2000, 2800, 4000, 5600, 8000]
- server: images
  tool: resize_image
  arguments: {image: "photo-${size}.jpg", width: 1600, output: "small-${size}.jpg"}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [3000, 4200, 6000, 8500, 12000]
- server: images
  tool: add_caption
  arguments: {image: "photo-${size}.jpg", text: Spring in the valley, output: "poster-${size}.jpg"}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [3000, 4200, 6000, 8500, 12000]
- server: opencv
  tool: detect_edges_tool
  arguments: {image_path: "photo-${size}.jpg", threshold1: 20, threshold2: 60}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [3000, 4200, 6000, 8500, 12000]
- server: opencv
  tool: detect_features_tool
  arguments: {image_path: "photo-${size}.jpg", max_features: 50, draw: false}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [700, 1000, 1400, 2000, 2800]
- server: opencv
  tool: apply_filter_tool
  arguments: {image_path: "photo-${size}.jpg", filter_type: bilateral, kernel_size: 7, sigma_color: 30, sigma_space: 5}
  inputs:
    "photo-${size}.jpg": {kind: photo}
  sizes: [2000, 2800, 4000, 5600, 8000]
- server: embeddings
  tool: build_index
  arguments: {source: "texts-${size}.jsonl", output: "texts-${size}.index"}
  inputs:
    "texts-${size}.jsonl": {kind: corpus}
  sizes: [8, 16, 32, 64, 128]
- server: ffmpeg
  tool: ffmpeg_convert
  arguments: {file_path: "sound-${size}.wav", output_format: mp3}
  inputs:
    "sound-${size}.wav": {kind: sound}
  sizes: [40, 75, 150, 300, 600]
- server: ffmpeg
  tool: ffmpeg_extract_frames
  arguments: {file_path: "footage-${size}.mp4", interval: 2}
  inputs:
    "footage-${size}.mp4": {kind: footage}
  sizes: [4, 8, 15, 30, 60]
- server: kinocut
  tool: video_reverse
  arguments: {input_path: "footage-${size}.mp4", output_path: "reversed-${size}.mp4"}
  inputs:
    "footage-${size}.mp4": {kind: footage}
  sizes: [1, 2, 3, 5, 8]
- server: kinocut
  tool: video_fade
  arguments: {input_path: "footage-${size}.mp4", fade_in: 0.5, fade_out: 0.5, output_path: "faded-${size}.mp4"}
  inputs:
    "footage-${size}.mp4": {kind: footage}
  sizes: [1, 2, 3, 4, 6]
