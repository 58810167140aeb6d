format: 1
tier: hard
category: content and design
task: >-
  Get our open-air cinema night ready. Download the trailer from
  http://127.0.0.1:8750/files/share/trailer.mp4 as trailer.mp4, and fade it in and out, as show.mp4.
  Sharpen park.jpg as sharp.jpg, and caption that "Films in the park" as poster.jpg. Convert programme.md to
  programme.docx. Look up 9 Wharf Lane, save its week's forecast as weather.csv, and add "Driest day: " with
  that date at the end of the programme. Turn interval.wav into MP3, and zip the poster, the forecast and
  the MP3 as kit.zip.
quotas: maps_api=4/3s
inputs:
  share/trailer.mp4: {kind: footage, size: 12, small_size: 2}
  park.jpg: {kind: photo, size: 9000, small_size: 300}
  programme.md: {kind: document, size: 1500, small_size: 8, title: Programme, topics: [travel], facts: [Bring your own blanket.]}
  interval.wav: {kind: sound, size: 600, small_size: 3}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the trailer from the distributor.
    arguments: {url: "http://127.0.0.1:8750/files/share/trailer.mp4", save_path: trailer.mp4, yt_dlp_options: ""}
    intended_needs: []
  sharpen:
    server: images
    tool: apply_filter
    purpose: Bring out the photo's detail.
    arguments: {image: park.jpg, effect: sharpen, output: sharp.jpg}
    intended_needs: []
  programme:
    server: pandoc
    tool: convert-contents
    purpose: Make the Word programme.
    arguments: {input_file: programme.md, output_format: docx, output_file: programme.docx}
    intended_needs: []
  venue:
    server: city
    tool: geocode
    purpose: Locate the venue.
    arguments: {address: 9 Wharf Lane}
    intended_needs: []
  music:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the interval music.
    arguments: {file_path: interval.wav, output_format: mp3}
    intended_needs: []
  fade:
    server: kinocut
    tool: video_fade
    purpose: Soften the trailer's ends.
    arguments: {input_path: trailer.mp4, fade_in: 0.5, fade_out: 0.5, output_path: show.mp4}
    intended_needs: [get]
  poster:
    server: images
    tool: add_caption
    purpose: Letter the poster.
    arguments: {image: sharp.jpg, text: Films in the park, output: poster.jpg}
    intended_needs: [sharpen]
  weather:
    server: city
    tool: get_forecast
    purpose: Get the week's weather.
    arguments: {lat: "${steps.venue.data.lat}", lon: "${steps.venue.data.lon}", output: weather.csv}
    intended_needs: [venue]
  date:
    server: word
    tool: add_paragraph
    purpose: Name the best evening in the programme.
    arguments: {filename: programme.docx, text: "Driest day: ${steps.weather.data.driest.date}"}
    intended_needs: [programme, weather]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the volunteers' kit.
    arguments: {paths: [poster.jpg, weather.csv, interval_converted.mp3], output: kit.zip}
    intended_needs: [poster, weather, music]
checks:
  - {file: show.mp4, media: duration, near: 12, within: 0.5}
  - {file: poster.jpg, min_width: 9000, min_height: 6500}
  - {file: programme.docx, contains: [own blanket, 'Driest day: 2026-07']}
  - {file: weather.csv, sql: select count(*) from data, equals: 7}
  - {file: kit.zip, contains: [poster.jpg, weather.csv, interval_converted.mp3]}
