<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="de">
  <title>Erlenfurter Bote</title>
  <id>tag:demo.keywd.example,2025:feed</id>
  <link href="index.html"/>
  <updated>2025-12-12T17:45:00+01:00</updated>
  <entry>
    <title>Stadtrat beschließt kommunale Wärmeplanung</title>
    <link href="politik/waermeplanung.html"/>
    <id>tag:demo.keywd.example,2025:politik/waermeplanung</id>
    <published>2025-12-12T17:45:00+01:00</published>
    <updated>2025-12-12T17:45:00+01:00</updated>
    <author><name>Marlene Aufderhaar</name></author>
    <category term="Politik"/>
    <summary>Bis 2040 soll Erlenfurt ohne Öl und Gas heizen. Die Altstadt bekommt Fernwärme, in den Außenbezirken setzt die Stadt auf Wärmepumpen.</summary>
  </entry>
  <entry>
    <title>Ruderer sagen ihre Winterregatta ab</title>
    <link href="sport/ruderverein.html"/>
    <id>tag:demo.keywd.example,2025:sport/ruderverein</id>
    <published>2025-12-12T14:00:00+01:00</published>
    <updated>2025-12-12T14:00:00+01:00</updated>
    <author><name>Paula Rehwinkel</name></author>
    <category term="Sport"/>
    <summary>Unter der gesperrten Wiesachbrücke darf kein Boot hindurch. Dem Verein bleiben 600 Meter Fluss.</summary>
  </entry>
  <entry>
    <title>Was die kommunale Wärmeplanung für Eigentümer bedeutet</title>
    <link href="politik/waermeplanung-eigentuemer.html"/>
    <id>tag:demo.keywd.example,2025:politik/waermeplanung-eigentuemer</id>
    <published>2025-12-12T12:30:00+01:00</published>
    <updated>2025-12-12T12:30:00+01:00</updated>
    <author><name>Marlene Aufderhaar</name></author>
    <category term="Politik"/>
    <summary>Warten oder umrüsten? Bei der Energieberatung sind die Termine auf Wochen vergeben. Viele Sorgen lassen sich ausräumen.</summary>
  </entry>
  <entry>
    <title>Warum Spannbeton ohne Vorwarnung versagen kann</title>
    <link href="wissen/spannbeton.html"/>
    <id>tag:demo.keywd.example,2025:wissen/spannbeton</id>
    <published>2025-12-11T09:45:00+01:00</published>
    <updated>2025-12-11T09:45:00+01:00</updated>
    <author><name>Ida Morgenroth</name></author>
    <category term="Wissen"/>
    <summary>In der Wiesachbrücke steckt ein Stahl, der mit den Jahren spröde wird. Sensoren hören nun zu, wie er reißt.</summary>
  </entry>
  <entry>
    <title>Europäische Zentralbank senkt den Leitzins: Bauherren atmen auf</title>
    <link href="wirtschaft/leitzins.html"/>
    <id>tag:demo.keywd.example,2025:wirtschaft/leitzins</id>
    <published>2025-12-11T09:45:00+01:00</published>
    <updated>2025-12-11T09:45:00+01:00</updated>
    <author><name>Selin Kornfeld</name></author>
    <category term="Wirtschaft"/>
    <summary>Kredite werden billiger, Sparer bekommen weniger. Die Banken der Region spüren die Wende bereits.</summary>
  </entry>
  <entry>
    <title>Händlern im Südviertel bleiben die Kunden weg</title>
    <link href="wirtschaft/umleitung.html"/>
    <id>tag:demo.keywd.example,2025:wirtschaft/umleitung</id>
    <published>2025-12-10T16:30:00+01:00</published>
    <updated>2025-12-10T16:30:00+01:00</updated>
    <author><name>Selin Kornfeld</name></author>
    <category term="Wirtschaft"/>
    <summary>Seit der Sperrung der Wiesachbrücke ist der Umsatz um ein Drittel gefallen, ausgerechnet im Advent.</summary>
  </entry>
  <entry>
    <title>Tiefe Geothermie: Heißes Wasser aus 2800 Metern</title>
    <link href="wissen/geothermie.html"/>
    <id>tag:demo.keywd.example,2025:wissen/geothermie</id>
    <published>2025-12-10T07:15:00+01:00</published>
    <updated>2025-12-10T07:15:00+01:00</updated>
    <author><name>Ida Morgenroth</name></author>
    <category term="Wissen"/>
    <summary>Die Probebohrung am Hochfeld war erfolgreich. Das Thermalwasser könnte ein Drittel der Stadt beheizen.</summary>
  </entry>
  <entry>
    <title>Im städtischen Haushalt fehlen neun Millionen Euro</title>
    <link href="politik/haushalt.html"/>
    <id>tag:demo.keywd.example,2025:politik/haushalt</id>
    <published>2025-12-09T14:00:00+01:00</published>
    <updated>2025-12-09T14:00:00+01:00</updated>
    <author><name>Marlene Aufderhaar</name></author>
    <category term="Politik"/>
    <summary>Die Gewerbesteuer bricht ein, die Ausgaben steigen. Der Kämmerer will sparen und die Grundsteuer erhöhen.</summary>
  </entry>
  <entry>
    <title>Risse im Beton: Die Wiesachbrücke ist gesperrt</title>
    <link href="politik/wiesachbruecke.html"/>
    <id>tag:demo.keywd.example,2025:politik/wiesachbruecke</id>
    <published>2025-12-08T11:15:00+01:00</published>
    <updated>2025-12-08T11:15:00+01:00</updated>
    <author><name>Jonas Tiefenbrunn</name></author>
    <category term="Politik"/>
    <summary>Prüfer haben gebrochene Spanndrähte entdeckt. Die wichtigste Verbindung über den Fluss fällt auf unbestimmte Zeit aus.</summary>
  </entry>
  <entry>
    <title>Das Stadttheater zieht ins Straßenbahndepot</title>
    <link href="kultur/stadttheater.html"/>
    <id>tag:demo.keywd.example,2025:kultur/stadttheater</id>
    <published>2025-12-03T09:45:00+01:00</published>
    <updated>2025-12-03T09:45:00+01:00</updated>
    <author><name>Theo Lindenblatt</name></author>
    <category term="Kultur"/>
    <summary>Zwei Jahre dauert die Sanierung des Großen Hauses. Das Ensemble macht aus der Not ein Programm.</summary>
  </entry>
  <entry>
    <title>Regionaler Arbeitsmarkt: Dem Handwerk fehlen Fachkräfte</title>
    <link href="wirtschaft/arbeitsmarkt.html"/>
    <id>tag:demo.keywd.example,2025:wirtschaft/arbeitsmarkt</id>
    <published>2025-12-02T06:00:00+01:00</published>
    <updated>2025-12-02T06:00:00+01:00</updated>
    <author><name>Selin Kornfeld</name></author>
    <category term="Wirtschaft"/>
    <summary>Die Arbeitslosenquote bleibt niedrig. Offene Stellen sind im Schnitt ein halbes Jahr unbesetzt.</summary>
  </entry>
  <entry>
    <title>Erlenfurts Fußballerinnen träumen von der Regionalliga</title>
    <link href="sport/frauenfussball.html"/>
    <id>tag:demo.keywd.example,2025:sport/frauenfussball</id>
    <published>2025-12-01T15:15:00+01:00</published>
    <updated>2025-12-01T15:15:00+01:00</updated>
    <author><name>Paula Rehwinkel</name></author>
    <category term="Sport"/>
    <summary>Ein Kopfball in der Nachspielzeit bringt die Herbstmeisterschaft. Für den Aufstieg fehlt noch ein geeigneter Platz.</summary>
  </entry>
</feed>
