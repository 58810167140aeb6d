format: 1
tier: easy
category: content and design
task: >-
  Our label sells the forty-minute recital.wav as MP3, FLAC and Ogg. Encode all three, keeping the
  converter's own file names, and list their SHA-256 sums in SHA256SUMS for the shop.
inputs:
  recital.wav: {kind: sound, size: 2400, small_size: 3}
steps:
  lossy:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the MP3.
    arguments: {file_path: recital.wav, output_format: mp3}
    intended_needs: []
  lossless:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the FLAC.
    arguments: {file_path: recital.wav, output_format: flac}
    intended_needs: []
  open:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the Ogg.
    arguments: {file_path: recital.wav, output_format: ogg}
    intended_needs: []
  sums:
    server: archives
    tool: write_checksums
    purpose: Fingerprint the editions.
    arguments: {paths: [recital_converted.mp3, recital_converted.flac, recital_converted.ogg], output: SHA256SUMS}
    intended_needs: [lossy, lossless, open]
checks:
  - {file: recital_converted.mp3, media: duration, near: 2400, within: 1}
  - {file: recital_converted.flac, media: audio_codec, equals: flac}
  - {file: recital_converted.ogg, media: duration, near: 2400, within: 1}
  - {file: SHA256SUMS, contains: [.mp3, .flac, .ogg]}
