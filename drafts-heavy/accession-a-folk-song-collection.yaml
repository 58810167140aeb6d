format: 1
tier: hard
category: research and knowledge
task: >-
  Accession the folk song collection. Download the tape transfer,
  http://127.0.0.1:8750/files/donor/tape.wav, as tape.wav, and make an MP3 listening copy. Transcribe the
  collector's notes, http://127.0.0.1:8750/files/donor/notes.png, store that text in Qdrant, and add it to
  the end of catalogue.docx. Read the photo of the box's label, box.jpg, into label.txt with the neural OCR.
  Join the scanned tunes.pdf and words.pdf as bound.pdf, and save that with the title "Hexham songs" as
  songbook.pdf. Write the SHA-256 of the tape, the listening copy and the songbook to
  manifest.txt.
inputs:
  donor/tape.wav: {kind: sound, size: 2400, small_size: 3}
  donor/notes.png: {kind: scan, size: 7, small_size: 1, topics: [history], text: Sung by a shepherd near Hexham.}
  box.jpg: {kind: scan, text: "Reel 14\nRecorded at Hexham\nAugust 1958\nProperty of the folk society\nKeep away from magnets\nTails out\nSeven inches a second\nMono, full track"}
  catalogue.docx: {kind: document, size: 2000, small_size: 8, title: Sources, topics: [history]}
  tunes.pdf: {kind: scanned_book, size: 120, small_size: 1, seed: 1}
  words.pdf: {kind: scanned_book, size: 40, small_size: 1, seed: 2}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the transfer from the donor.
    arguments: {url: "http://127.0.0.1:8750/files/donor/tape.wav", save_path: tape.wav, yt_dlp_options: ""}
    intended_needs: []
  notes:
    server: tesseract
    tool: perform_ocr
    purpose: Read the collector's notes.
    arguments: {input_data: "http://127.0.0.1:8750/files/donor/notes.png"}
    intended_needs: []
  box:
    server: rapidocr
    tool: ocr_by_path
    purpose: Read the box's label.
    arguments: {path: box.jpg}
    intended_needs: []
  bind:
    server: pdf_tools
    tool: tool_merge_pdfs
    purpose: Put tunes and words together.
    arguments: {paths: [tunes.pdf, words.pdf], output: bound.pdf}
    intended_needs: []
  title:
    server: pdf_tools
    tool: tool_edit_metadata
    purpose: Give the songbook its title.
    arguments: {path: bound.pdf, title: Hexham songs, output: songbook.pdf}
    intended_needs: [bind]
  encode:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Make the listening copy.
    arguments: {file_path: tape.wav, output_format: mp3}
    intended_needs: [get]
  remember:
    server: qdrant
    tool: qdrant-store
    purpose: Make the notes findable by meaning.
    arguments: {information: "${steps.notes.text}"}
    intended_needs: [notes]
  enter:
    server: word
    tool: add_paragraph
    purpose: Enter the notes in the catalogue.
    arguments: {filename: catalogue.docx, text: "${steps.notes.text}"}
    intended_needs: [notes]
  label:
    server: files
    tool: write_file
    purpose: Write the label's text.
    arguments: {path: label.txt, content: "${steps.box.text}"}
    intended_needs: [box]
  manifest:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the accession.
    arguments: {paths: [tape.wav, tape_converted.mp3, songbook.pdf], output: manifest.txt}
    intended_needs: [encode, title]
checks:
  - {file: tape_converted.mp3, media: duration, near: 2400, within: 1}
  - {file: qdrant/collection/notes/storage.sqlite, sql: "select count(*) from points where instr(point, cast('shepherd' as blob))", equals: 1}
  - {file: catalogue.docx, contains: shepherd near Hexham}
  - {file: label.txt, contains: [Hexham, '1958']}
  - {file: songbook.pdf, pdf: pages, equals: 32}
  - {file: manifest.txt, contains: [tape.wav, tape_converted.mp3, songbook.pdf]}
