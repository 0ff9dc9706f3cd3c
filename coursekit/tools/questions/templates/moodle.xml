<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ mark }} This file holds answers. -->
<quiz>
{% for lesson, kind, variants in categories %}
{% set title = kind.title | translated %}
<question type="category">
  <category><text>{{ moodle.category(say("Linear classification"), lesson, title) | cdata }}</text></category>
</question>
{% for asked in variants %}
{% set type = "multichoice" if kind.options else "cloze" if kind.asks | length > 1 else "numerical" %}
<question type="{{ type }}">
  <name><text>{{ ("%s %02d" % (title, loop.index)) | cdata }}</text></name>
  <questiontext format="html">
    <text>{{ moodle.text(asked) | cdata }}</text>
    {% if kind.picture %}
    <file name="picture.svg" path="/" encoding="base64">{{ moodle.picture(asked) }}</file>
    {% endif %}
  </questiontext>
  {% set source = "<p>%s</p>" % (lesson ~ (" · " ~ kind.section | translated if kind.section else "")) | as_html %}
  <generalfeedback format="html"><text>{{ moodle.inert(asked.solution_html() + source) | cdata }}</text></generalfeedback>
  <defaultgrade>{{ kind.asks | length or 1 }}</defaultgrade>
  {% if type == "multichoice" %}
  <single>true</single>
  <shuffleanswers>true</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% for key, option in asked.options().items() %}
  <answer fraction="{{ 100 if key == asked.answer else 0 }}" format="html">
    <text>{{ moodle.inert(option | as_html) | cdata }}</text>
    <feedback format="html"><text>{{ moodle.inert(asked.reply(key) | as_html) | cdata }}</text></feedback>
  </answer>
  {% endfor %}
  {% elif type == "numerical" %}
  {% for value, said in [(moodle.number(asked.answer[0]), "")] + moodle.wrong_numbers(asked, 0).items() | list %}
  <answer fraction="{{ 100 if loop.first else 0 }}">
    <text>{{ value }}</text>
    <tolerance>{{ moodle.number(kind.tolerance) }}</tolerance>
    <feedback format="html"><text>{{ said | cdata }}</text></feedback>
  </answer>
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
