<?cs call:form_dialog_open("Create Project", "") ?>
<?cs call:text_field(form.name, "Project Name", "Project name is required",
                     "Up to 50 lowercase letters, digits and hyphens. It is part of every address, and cannot be changed.") ?>
<p class="muted">It starts with the security group ssh. Give it people, a volume and credit next.</p>
<?cs call:form_dialog_close("Create Project", "primary") ?>
