format: 1
tier: easy
category: content and design
task: >-
  Download the keynote excerpt at http://127.0.0.1:8750/files/share/keynote.mp4 as keynote.mp4. It starts
  and ends abruptly, so make faded.mp4 with half-second fades. For the editor, put six storyboard frames of the download in board/
  and one still for every two seconds in stills/.
inputs:
  share/keynote.mp4: {kind: footage, size: 16, small_size: 2}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the recording from the media server.
    arguments: {url: "http://127.0.0.1:8750/files/share/keynote.mp4", save_path: keynote.mp4, yt_dlp_options: ""}
    intended_needs: []
  fade:
    server: kinocut
    tool: video_fade
    purpose: Soften the ends.
    arguments: {input_path: keynote.mp4, fade_in: 0.5, fade_out: 0.5, output_path: faded.mp4}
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
  - {file: faded.mp4, media: duration, near: 16, within: 0.5}
  - {file: board/*.jpg, count: 6, min_width: 1280}
  - {file: stills/*.jpg, count: 8, min_width: 1280}
