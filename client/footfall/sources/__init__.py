"""Where frame sets come from: video files, folders of numbered images, and files of detections."""
