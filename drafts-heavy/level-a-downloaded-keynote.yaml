format: 1
tier: easy
category: content and design
task: >-
  Download the keynote excerpt at http://127.0.0.1:8750/files/share/keynote.mp4 as keynote.mp4. It is too
  quiet, so make level.mp4 at -16 LUFS. For the editor, put a six-frame storyboard of the download in board/
  and one still for every two seconds in stills/.
inputs:
  share/keynote.mp4: {kind: footage, size: 60, small_size: 2}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the recording from the media server.
    arguments: {url: "http://127.0.0.1:8750/files/share/keynote.mp4", save_path: keynote.mp4, yt_dlp_options: ""}
    intended_needs: []
  level:
    server: kinocut
    tool: video_normalize_audio
    purpose: Even out the loudness.
    arguments: {input_path: keynote.mp4, target_lufs: -16, output_path: level.mp4}
    intended_needs: [get]
  board:
    server: kinocut
    tool: video_storyboard
    purpose: Lay out the storyboard.
    arguments: {input_path: keynote.mp4, output_dir: board, frame_count: 6}
    intended_needs: [get]
  stills:
    server: kinocut
    tool: video_export_frames
    purpose: Save the stills.
    arguments: {input_path: keynote.mp4, output_dir: stills, fps: 0.5}
    intended_needs: [get]
checks:
  - {file: level.mp4, media: loudness, near: -16, within: 2}
  - {file: board/storyboard_grid.jpg, image: width, at_least: 600}
  - {file: stills/*.jpg, count: 30, min_width: 1280}
