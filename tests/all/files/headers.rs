//! Species in headers.

use otulab::settings::HeaderPattern;

use super::*;

fn fasta(headers: &[&str]) -> String {
    headers
        .iter()
        .map(|header| format!(">{header}\nACGT\n"))
        .collect()
}

const LINEAGE: &str = "Bacteria;Bacillota;Bacilli;Bacillales;Bacillaceae";

#[test]
fn each_database_gives_its_species_and_genus() {
    // A header, in which `…` is a lineage down to the family; its species; and its genus.
    let cases = "\
        X1.1.1500 …;Aus;Aus bus subsp. cus K1 → Aus bus → Aus
        X1.1.1500 …;Cus-Aus;Aus bus → Aus bus → Cus-Aus
        X1 …;Aus sensu stricto 1;Aus bus → Aus bus → Aus sensu stricto 1
        X1 …;Candidatus Aus;Candidatus Aus bus → Aus bus → Aus
        X1 …;Aus;Aus bus group;Aus cus → Aus cus → Aus
        X1\t100\t…;Aus;Aus_bus; → Aus bus → Aus
        …;Aus;bus; → Aus bus → Aus
        …;Aus; → - → Aus
        X1 …;Aus → - → Aus
        S1 Aus bus (T); K1\tLineage=Root;rootrank;Bacteria;domain;\"Pota\";phylum;Aus;genus → Aus bus → Aus
        S1 Aus bus\tLineage=Root;rootrank;Bacteria;domain;Cus;genus → Aus bus → Aus
        RS_GCF_1.1~NZ_X1.1 d__Bacteria;p__P;g__Aus_A;s__Aus_A bus_B [location=1..9] [ssu_len=9] → Aus_A bus_B → Aus_A
        GB_GCA_1.1~X1.1 d__Bacteria;g__CAG-81;s__CAG-81 sp900066785 → CAG-81 sp900066785 → CAG-81
        NR_1.1 Aus bus strain K1 16S ribosomal RNA, partial sequence → Aus bus → Aus
        NR_1.1 [Aus] bus ATCC 1 16S ribosomal RNA → [Aus] bus → [Aus]
        gi|1|ref|NR_1.1| Aus bus K1 → Aus bus → Aus
        X1.1 UNVERIFIED: Aus bus K1 → Aus bus → Aus
        X1 [organism=Aus bus] [strain=K1] → Aus bus → Aus
        Aus_bus|X1|SH1.10FU|refs|k__Fungi;p__P;g__Aus;s__Aus_bus → Aus bus → Aus
        b;tax=d:Bacteria,p:P,g:Aus,s:Aus_bus;size=2; → Aus bus → Aus
        S1 Aus bus → Aus bus → Aus
        Aus_bus → Aus bus → Aus
        Aus_bus_B → Aus bus → Aus
        NR_1_Aus_bus_K12 → Aus bus → Aus
        Aus bus strain 3 → Aus bus → Aus
        iso1|Aus bus|soil → Aus bus → Aus
        x;species=Aus_bus_K12; → Aus bus → Aus
        x;SPECIES=BACILLUS SUBTILIS → Bacillus subtilis → Bacillus
        x;species=Cyanobacterium_aponinum; → Cyanobacterium aponinum → Cyanobacterium
        X1\t1\t9\t9bp\trna\tAus bus\tAaceae → Aus bus → Aus
        X1|COI-5P|Spain|Animalia,Pa,Ca,Oa,Aidae,None,Aus,Aus bus,None → Aus bus → Aus
        X1|18S_rRNA|nucleus|K1|Eukaryota|Da|Ea|Fa|Ga|Ha|Ha_X|Aus|Aus_bus → Aus bus → Aus
        X1###root_1;Eukaryota_2759;Pa_7;Ca_8;Oa_9;Aidae_10;Aus_11;Aus_bus_12 → Aus bus → Aus
        1:emu_db:1 ['NR_1.1 Aus bus strain K1'] → Aus bus → Aus
        X1 Aus bus COI gene; mitochondrial → Aus bus → Aus
        X1 Bacteria;Bacillati;Bacillota;Bacilli;Bacillales;Bacillaceae;Aus → - → Aus
        x Aus flos-aquae → Aus flos-aquae → Aus
        x Aus sp. K1 → - → Aus";
    for case in cases.replace('…', LINEAGE).lines() {
        let [header, name, genus] = Vec::from_iter(case.trim().split(" → ")).try_into().unwrap();
        let collection = read(&[&fasta(&[header])]);
        let taxonomy = &collection.records[0].taxonomy;
        assert_eq!(
            (species(&collection)[0], taxonomy.name(Rank::Genus)),
            (name, Some(genus)),
            "{header}"
        );
    }
}

#[test]
fn placeholders_never_become_a_species() {
    let names = [
        "uncultured bacterium",
        "Uncultured bacterium",
        "uncultured Aus sp.",
        "Aus sp.",
        "Aus sp. K1",
        "Aus_sp",
        "Aus spp.",
        "Aus cf. bus",
        "Aus bus group",
        "Aus bus/cus",
        "Aus endosymbiont of Cus dus",
        "Bacillaceae bacterium K1",
        "bacterium enrichment culture clone 4",
        "marine gamma proteobacterium K1",
        "soil metagenome",
        "metagenome",
        "unidentified",
        "Unknown",
        "Aus_unclassified",
        "Bacillaceae bacillus",
        "NA",
        "?",
        "",
    ];
    for name in names {
        for header in [
            format!("x {name}"),
            format!("x;species={name};"),
            format!("x {LINEAGE};Aus;{name}"),
            format!("x d__Bacteria;g__Aus;s__{}", name.replace(' ', "_")),
        ] {
            assert_eq!(species(&read(&[&fasta(&[&header])])), ["-"], "{header}");
        }
    }
}

#[test]
fn everyday_words_are_no_species() {
    let headers = [
        "s1 Soil sample from the garden",
        "s2 Forward read",
        "Sample_one",
        "s4 Trimmed today",
    ];
    assert_eq!(species(&read(&[&fasta(&headers)])), ["-"; 4]);
}

#[test]
fn free_text_on_a_16s_gene_needs_known_genera() {
    let files = input::examples::find("twelve").unwrap().sources();
    let gene = &read_with(&files, &Settings::default()).unwrap().records[0].sequence;
    let on_gene = |headers: &[&str]| read(&[&fasta(headers).replace("ACGT", &gene.to_string())]);
    let habitats = on_gene(&["a Wheat rhizosphere", "b Maize rhizosphere"]);
    assert_eq!(species(&habitats), ["-", "-"]);
    let named = on_gene(&[
        "a escherichia coli",
        "b BACILLUS CEREUS",
        "c Aus bus",
        "d Zea mays chloroplast",
    ]);
    assert_eq!(
        species(&named),
        ["Escherichia coli", "Bacillus cereus", "Aus bus", "-"]
    );
}

#[test]
fn marked_fields_can_be_ignored_and_others_given_roles() {
    let files = sources(&[&fasta(&["a|pond|7;species=Aus_bus;size=3;"])]);
    let edits = [
        "species=ignore",
        "size=ignore",
        "field2=sample-name",
        "field3=size",
    ];
    let read = read_but(&files, |it| {
        it.edits = edits.map(|it| it.parse().unwrap()).into()
    })
    .unwrap();
    assert_eq!(species(&read), ["-"]);
    assert_eq!(counts(&read), "a|pond|7=7 pond:7");
}

#[test]
fn a_hosts_name_is_not_the_species() {
    let host = Unlabelled::Contradiction("Thalassiosira rotula".into());
    let cases = [
        (
            format!("x {LINEAGE};Alcanivorax;Thalassiosira rotula"),
            host.clone(),
        ),
        (
            "x Bacteria;Planctomycetes;uncultured;Thalassiosira rotula".into(),
            host,
        ),
        (
            "x Bacteria;Cyanobacteria;Chloroplast;Thalassiosira rotula".into(),
            Unlabelled::Organelle,
        ),
        (
            "x d__Bacteria;g__Alcanivorax;s__Cus_dus".into(),
            Unlabelled::Contradiction("Cus_dus".into()),
        ),
    ];
    for (header, reason) in cases {
        let collection = read(&[&fasta(&[&header])]);
        assert_eq!(
            collection.records[0].taxonomy.truth(Rank::Species),
            Err(reason),
            "{header}"
        );
    }
}

#[test]
fn an_initial_is_spelled_out_only_if_one_genus_fits() {
    let headers = [
        "a Escherichia coli",
        "b E. coli",
        "E.coli.2",
        "d Aus bus",
        "e Ampus bus",
        "f A. bus",
    ];
    let coli = "Escherichia coli";
    assert_eq!(
        species(&read(&[&fasta(&headers)])),
        [coli, coli, coli, "Aus bus", "Ampus bus", "A. bus"]
    );
}

#[test]
fn informal_labels_are_species_only_where_no_label_is_a_name() {
    let informal = [
        "a;species=A",
        "b;species=sp2",
        "c;species=Species_3",
        "d;species=unknown",
    ];
    assert_eq!(
        species(&read(&[&fasta(&informal)])),
        ["A", "sp2", "Species 3", "-"]
    );
    assert_eq!(
        species(&read(&[&fasta(&[
            "a;species=Aus_bus",
            "b;species=Bacillus"
        ])])),
        ["Aus bus", "-"]
    );
}

#[test]
fn a_classifiers_names_are_predicted_until_the_user_says_otherwise() {
    for header in [
        "x;tax=d:Bacteria(1.00),g:Aus(0.98),s:Aus_bus(0.90);",
        "x k__Bacteria; p__P; g__Aus; s__bus",
        "x d__Bacteria; p__Firmicutes_D_123456; g__Aus; s__Aus bus",
        "ASV_12 d__Bacteria;g__Aus;s__Aus bus",
    ] {
        let files = sources(&[&fasta(&[header])]);
        assert_eq!(overruled(&files), ["Aus bus"], "{header}");
    }
}

#[test]
fn headers_that_name_two_species_wait_for_the_user() {
    let files = sources(&[&fasta(&[
        "a|Aus bus|Homo sapiens",
        "b|Aus cus|Mus musculus",
    ])]);
    let with = |header| read_but(&files, |it| it.header = header).unwrap();
    let question = read_with(&files, &Settings::default()).unwrap_err();
    assert!(
        question.to_string().contains("field2 and field3"),
        "{question}"
    );
    for edit in ["field2=species", "field3=ignore"] {
        let answered = read_but(&files, |it| it.edits = vec![edit.parse().unwrap()]);
        assert_eq!(species(&answered.unwrap()), ["Aus bus", "Aus cus"]);
    }
    assert_eq!(
        species(&with("field2".parse().unwrap())),
        ["Aus bus", "Aus cus"]
    );
    assert_eq!(species(&with(HeaderPattern::None)), ["-", "-"]);
}

#[test]
fn every_record_of_the_examples_keeps_the_species_that_it_is_given() {
    for name in ["genomes", "paralogs"] {
        let files = input::examples::find(name).unwrap().sources();
        let collection = read_with(&files, &Settings::default()).unwrap();
        for (record, species) in collection.records.iter().zip(species(&collection)) {
            let field = format!(";species={};", species.replace(' ', "_"));
            assert!(
                record.header.contains(&field),
                "{}: {species}",
                record.header
            );
        }
    }
}
