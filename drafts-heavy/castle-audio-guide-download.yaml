format: 1
tier: medium
category: content and design
task: >-
  Make the visitors' download for the castle's audio guide. Fetch the studio master from
  http://127.0.0.1:8750/files/share/tour.wav as tour.wav and encode it as MP3. Turn script.md into
  script.epub for deaf visitors, and scale castle.jpg to 1400 pixels square as cover.jpg. Zip the MP3, the
  e-book and the cover as guide.zip.
inputs:
  share/tour.wav: {kind: sound, size: 2400, small_size: 3}
  script.md: {kind: document, size: 2000, small_size: 8, title: Castle tour, topics: [history], facts: [The well is sixty metres deep.]}
  castle.jpg: {kind: photo, size: 12000, small_size: 300}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the master from the studio.
    arguments: {url: "http://127.0.0.1:8750/files/share/tour.wav", save_path: tour.wav, yt_dlp_options: ""}
    intended_needs: []
  script:
    server: pandoc
    tool: convert-contents
    purpose: Make the readable tour.
    arguments: {input_file: script.md, output_format: epub, output_file: script.epub}
    intended_needs: []
  cover:
    server: images
    tool: resize_image
    purpose: Make the cover art.
    arguments: {image: castle.jpg, width: 1400, height: 1400, output: cover.jpg}
    intended_needs: []
  encode:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the tour for phones.
    arguments: {file_path: tour.wav, output_format: mp3}
    intended_needs: [get]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the download.
    arguments: {paths: [tour_converted.mp3, script.epub, cover.jpg], output: guide.zip}
    intended_needs: [script, cover, encode]
checks:
  - {file: tour_converted.mp3, media: duration, near: 2400, within: 1}
  - {file: script.epub, contains: sixty metres deep}
  - {file: cover.jpg, image: height, equals: 1400}
  - {file: guide.zip, contains: [tour_converted.mp3, script.epub, cover.jpg]}
