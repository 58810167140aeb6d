format: 1
tier: hard
category: content and design
task: >-
  Make the material for the nature reserve's screen. Download the hide camera's morning from
  http://127.0.0.1:8750/files/share/morning.mp4 as morning.mp4, and join it with dusk.mp4 as day.mp4. List
  the scenes of that in scenes.json, and save its sound as MP3. Fade intro.mp4 in over one second as
  opening.mp4. For the children's table, save the Canny edges of marsh.jpg (thresholds 20 and 60) as
  outline.jpg, and caption that "Colour the marsh" as sheet.jpg. Write the SHA-256 of the day's film, the
  opening and the sheet to SHA256SUMS.
inputs:
  share/morning.mp4: {kind: footage, size: 120, small_size: 1}
  dusk.mp4: {kind: footage, size: 60, small_size: 1}
  intro.mp4: {kind: video, size: 10, small_size: 2}
  marsh.jpg: {kind: photo, size: 12000, small_size: 300}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the morning's film from the camera.
    arguments: {url: "http://127.0.0.1:8750/files/share/morning.mp4", save_path: morning.mp4, yt_dlp_options: ""}
    intended_needs: []
  fade:
    server: moviepy
    tool: fadein_video
    purpose: Soften the opening.
    arguments: {video_path: intro.mp4, fade_duration: 1, output_name: opening.mp4, return_path: true}
    intended_needs: []
  trace:
    server: opencv
    tool: detect_edges_tool
    purpose: Find the photo's outlines.
    arguments: {image_path: marsh.jpg, threshold1: 20, threshold2: 60}
    intended_needs: []
  join:
    server: ffmpeg
    tool: ffmpeg_merge
    purpose: Make the day's film.
    arguments: {file_paths: [morning.mp4, dusk.mp4], output_path: day.mp4}
    intended_needs: [get]
  name:
    server: files
    tool: move_file
    purpose: Name the line drawing.
    arguments: {source: "${steps.trace.data.output_path}", destination: outline.jpg}
    intended_needs: [trace]
  scenes:
    server: kinocut
    tool: video_detect_scenes
    purpose: Find the cuts.
    arguments: {input_path: day.mp4, threshold: 0.1}
    intended_needs: [join]
  sound:
    server: ffmpeg
    tool: ffmpeg_extract_audio
    purpose: Save the birdsong.
    arguments: {file_path: day.mp4}
    intended_needs: [join]
  sheet:
    server: images
    tool: add_caption
    purpose: Letter the colouring sheet.
    arguments: {image: outline.jpg, text: Colour the marsh, output: sheet.jpg}
    intended_needs: [name]
  list:
    server: files
    tool: write_file
    purpose: Write the list of scenes.
    arguments: {path: scenes.json, content: "${steps.scenes.text}"}
    intended_needs: [scenes]
  sums:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the deliverables.
    arguments: {paths: [day.mp4, opening.mp4, sheet.jpg], output: SHA256SUMS}
    intended_needs: [join, fade, sheet]
checks:
  - {file: scenes.json, json: duration, near: 180, within: 1}
  - {file: day.mp3, media: duration, near: 180, within: 1}
  - {file: opening.mp4, media: duration, near: 10, within: 0.5}
  - {file: sheet.jpg, min_width: 12000, min_height: 8500}
  - {file: SHA256SUMS, contains: [day.mp4, opening.mp4, sheet.jpg]}
