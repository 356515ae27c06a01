<?cs if:?all_waiting ?><?cs call:form_dialog_open("Approve All Waiting Repairs", "") ?>
<?cs else ?><?cs call:form_dialog_open("Approve Repair: " + nodes, "") ?><?cs /if ?>
<?cs if:!?dialog.obstacle ?>
  <p>Drover reboots and checks <?cs var:nodes ?>. A worker that passes returns to service, unless a person has drained it.
    One that keeps failing is replaced, and files on its own disks stay behind.</p>
  <?cs if:?snapshot.trouble ?><?cs call:banner("amber", "triangle-alert", snapshot.trouble + ", so this list may be out of date.") ?><?cs /if ?>
  <ul class="effects approval-effects">
    <?cs if:?power_cut ?>
      <li class="lost"><?cs call:icon("power") ?><span>The power of <?cs var:power_cut ?> is cut, unless it answers first. A worker that is only cut off from the network
        loses all its work, and what it has not written to disk.</span></li>
    <?cs /if ?>
    <?cs if:?no_power ?>
      <li class="lost"><?cs call:icon("unplug") ?><span>The site has no power command, so no power is cut. Slurm's own time-out stops the jobs of
        <?cs var:no_power ?>, and the reboot waits for an answer.</span></li>
    <?cs /if ?>
    <?cs each:job = jobs ?>
      <li class="lost"><?cs call:icon("circle-alert") ?><span>Job <?cs var:job.id ?> of <?cs var:job.user ?> <?cs
        if:job.effect == "requeued" ?>is requeued<?cs elif:job.effect == "ended" ?>ends, since it may not be requeued<?cs
        else ?>may not be requeued, so the reboot waits for it<?cs /if ?>: <?cs var:job.name ?></span></li>
    <?cs /each ?>
    <?cs if:!?jobs ?><li><?cs call:icon("circle-check") ?><span>No job is requeued.</span></li><?cs /if ?>
    <?cs if:!?power_cut && !?no_power ?>
      <li><?cs call:icon("circle-check") ?><span>Jobs that the fault spared run to their end before the reboot. Power is cut only if the worker hangs.</span></li>
    <?cs /if ?>
    <?cs if:?left_out ?>
      <li><?cs call:icon("circle-pause") ?><span>Left out, because a person has taken it out of service: <?cs var:left_out ?>.
        Approve such a repair on its incident's page.</span></li>
    <?cs /if ?>
  </ul>
<?cs /if ?>
<?cs call:form_dialog_close("Approve", "danger") ?>
