format: 1
tier: easy
category: content and design
task: >-
  The ten minutes of music at http://127.0.0.1:8750/files/share/music.wav are too loud for our waiting room.
  Save them at 40% of the volume as quiet.wav, and encode that as MP3 for the player, under the converter's
  own name. For the phone line, save the original with a two-second fade-in as hold.wav.
inputs:
  share/music.wav: {kind: sound, size: 600, small_size: 3}
steps:
  lower:
    server: moviepy
    tool: adjust_vol
    purpose: Turn the music down.
    arguments: {audio_path: "http://127.0.0.1:8750/files/share/music.wav", volume_level: 0.4, output_name: quiet.wav, return_path: true}
    intended_needs: []
  hold:
    server: moviepy
    tool: fadein_audio
    purpose: Make the phone line's version.
    arguments: {audio_path: "http://127.0.0.1:8750/files/share/music.wav", fade_duration: 2, output_name: hold.wav, return_path: true}
    intended_needs: []
  encode:
    server: ffmpeg
    tool: ffmpeg_convert
    purpose: Encode the player's file.
    arguments: {file_path: quiet.wav, output_format: mp3}
    intended_needs: [lower]
checks:
  - {file: quiet_converted.mp3, media: duration, near: 600, within: 1}
  - {file: quiet.wav, media: peak, at_most: -14}
  - {file: hold.wav, media: duration, near: 600, within: 1}
