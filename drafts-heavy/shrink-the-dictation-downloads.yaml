format: 1
tier: easy
category: utility
task: >-
  The old dictation server is being switched off. Download http://127.0.0.1:8750/files/dictation/monday.wav
  and http://127.0.0.1:8750/files/dictation/tuesday.wav under the same names, and convert each to MP3.
inputs:
  dictation/monday.wav: {kind: sound, size: 1400, small_size: 2}
  dictation/tuesday.wav: {kind: sound, size: 700, small_size: 2, seed: 1}
steps:
  monday:
    server: moviepy
    tool: download_video
    purpose: Download Monday's recording.
    arguments:
      url: 'http://127.0.0.1:8750/files/dictation/monday.wav'
      save_path: monday.wav
      yt_dlp_options: ''
    intended_needs: []
  tuesday:
    server: moviepy
    tool: download_video
    purpose: Download Tuesday's recording.
    arguments:
      url: 'http://127.0.0.1:8750/files/dictation/tuesday.wav'
      save_path: tuesday.wav
      yt_dlp_options: ''
    intended_needs: []
  first:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode Monday's recording.
    arguments: {file_path: monday.wav, output_format: mp3}
    intended_needs: [monday]
  second:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode Tuesday's recording.
    arguments: {file_path: tuesday.wav, output_format: mp3}
    intended_needs: [tuesday]
checks:
  - {file: monday*.mp3, media: duration, near: 1400, within: 1}
  - {file: tuesday*.mp3, media: duration, near: 700, within: 1}
