format: 1
tier: medium
category: content and design
task: >-
  Download our two-minute dance rehearsal from http://127.0.0.1:8750/files/share/rehearsal.mp4 as
  rehearsal.mp4. Replace its sound with track.wav in dubbed.mp4, and save that with the title "Spring show"
  as final.mp4. From the download, take a frame every ten seconds and lay them out four across as
  formations.jpg, and cut out the first thirty seconds for the soloist.
inputs:
  share/rehearsal.mp4: {kind: footage, size: 120, small_size: 11}
  track.wav: {kind: sound, size: 600, small_size: 12}
steps:
  get:
    server: moviepy
    tool: download_video
    purpose: Copy the rehearsal from the studio's server.
    arguments: {url: "http://127.0.0.1:8750/files/share/rehearsal.mp4", save_path: rehearsal.mp4, yt_dlp_options: ""}
    intended_needs: []
  dub:
    server: kinocut
    tool: video_add_audio
    purpose: Lay the clean music under the picture.
    arguments: {video_path: rehearsal.mp4, audio_path: track.wav, output_path: dubbed.mp4}
    intended_needs: [get]
  frames:
    server: ffmpeg
    tool: ffmpeg_extract_frames
    purpose: Take the stills.
    arguments: {file_path: rehearsal.mp4, interval: 10}
    intended_needs: [get]
  solo:
    server: ffmpeg
    tool: ffmpeg_trim
    purpose: Cut the soloist's excerpt.
    arguments: {file_path: rehearsal.mp4, start_time: "0", duration: "30"}
    intended_needs: [get]
  title:
    server: kinocut
    tool: video_write_metadata
    purpose: Give the film its title.
    arguments: {input_path: dubbed.mp4, metadata: {title: Spring show}, output_path: final.mp4}
    intended_needs: [dub]
  sheet:
    server: images
    tool: make_contact_sheet
    purpose: Lay out the formations.
    arguments: {images: [rehearsal_frames], columns: 4, output: formations.jpg}
    intended_needs: [frames]
checks:
  - {file: final.mp4, media: tags, contains: Spring show}
  - {file: final.mp4, media: duration, near: 120, within: 1}
  - {file: rehearsal_trimmed.mp4, media: duration, near: 30, within: 1}
  - {file: formations.jpg, image: width, equals: 2400}
