format: 1
tier: medium
category: content and design
task: >-
  Finish the forklift safety clip. Burn captions.srt into clip.mp4 as captioned.mp4, then stamp that with a
  96-pixel-wide copy of logo.jpg, called mark.png, as final.mp4. Save the original's sound as MP3 for the
  translator, and turn rules.md into rules.docx for the trainees.
inputs:
  clip.mp4: {kind: video, size: 28, small_size: 1}
  logo.jpg: {kind: photo, size: 6000, small_size: 300}
  rules.md: {kind: document, size: 2000, small_size: 8, title: Warehouse rules, topics: [support], facts: [Sound the horn at every corner.]}
  captions.srt: "1\n00:00:00,000 --> 00:00:08,000\nCheck the forks before you start.\n\n2\n00:00:09,000 --> 00:00:20,000\nKeep the load low.\n"
steps:
  caption:
    server: ffmpeg
    tool: ffmpeg_add_subtitles
    purpose: Burn in the captions.
    arguments: {file_path: clip.mp4, subtitle_path: captions.srt, output_path: captioned.mp4}
    intended_needs: []
  mark:
    server: images
    tool: resize_image
    purpose: Scale the logo down.
    arguments: {image: logo.jpg, width: 96, output: mark.png}
    intended_needs: []
  sound:
    server: ffmpeg
    tool: ffmpeg_extract_audio
    purpose: Save the sound track.
    arguments: {file_path: clip.mp4}
    intended_needs: []
  handout:
    server: pandoc
    tool: convert-contents
    purpose: Make the handout.
    arguments: {input_file: rules.md, output_format: docx, output_file: rules.docx}
    intended_needs: []
  brand:
    server: kinocut
    tool: video_watermark
    purpose: Put the logo on the picture.
    arguments: {input_path: captioned.mp4, image_path: mark.png, output_path: final.mp4}
    intended_needs: [caption, mark]
checks:
  - {file: final.mp4, media: duration, near: 28, within: 0.5}
  - {file: clip.mp3, media: duration, near: 28, within: 0.5}
  - {file: rules.docx, contains: horn at every corner}
