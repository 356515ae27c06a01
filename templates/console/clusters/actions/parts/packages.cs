<?cs call:code_field(form.packages, "Further Packages", "", "Up to 100 Debian packages for every node, such as ffmpeg or libopenmpi-dev, between commas, spaces or lines.") ?>
