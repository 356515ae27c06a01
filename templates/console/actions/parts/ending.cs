<li class="lost"><?cs call:icon("triangle-alert") ?>Any running jobs end at once, and queued jobs never start.</li>
<li class="lost"><?cs call:icon("triangle-alert") ?>The machines are released. Files outside the volumes are lost.</li>
