format: 1
tier: easy
category: content and design
task: >-
  The drone flew the wrong way. Reverse drone.mp4 as reversed.mp4, and give that a half-second fade at both
  ends as opener.mp4. So that the client can compare, make a 640x360 copy of the original,
  original-small.mp4, and save its first frame as first.jpg.
inputs:
  drone.mp4: {kind: footage, size: 8, small_size: 1}
steps:
  reverse:
    server: kinocut
    tool: video_reverse
    purpose: Turn the shot round.
    arguments: {input_path: drone.mp4, output_path: reversed.mp4}
    intended_needs: []
  shrink:
    server: kinocut
    tool: video_resize
    purpose: Make the comparison copy.
    arguments: {input_path: drone.mp4, width: 640, height: 360, output_path: original-small.mp4}
    intended_needs: []
  still:
    server: kinocut
    tool: video_thumbnail
    purpose: Take the still.
    arguments: {input_path: drone.mp4, timestamp: 0, output_path: first.jpg}
    intended_needs: []
  fade:
    server: kinocut
    tool: video_fade
    purpose: Soften the opener's ends.
    arguments: {input_path: reversed.mp4, fade_in: 0.5, fade_out: 0.5, output_path: opener.mp4}
    intended_needs: [reverse]
checks:
  - {file: opener.mp4, media: duration, near: 8, within: 0.5}
  - {file: original-small.mp4, media: width, equals: 640}
  - {file: first.jpg, image: width, equals: 1280}
